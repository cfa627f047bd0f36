/-! Reading JSON. -/

namespace Lean.Json.Parser

open Std.Internal.Parsec Std.Internal.Parsec.String

/-- Skips `c` if it comes next. -/
private def skips (c : Char) : String.Parser Bool := do
  if (← peek?) == some c then skip; return true else return false

private def codeUnit : String.Parser Nat :=
  (4 : Nat).foldM (init := 0) fun _ _ (code : Nat) => do
    let c ← any
    unless c.isHexDigit do fail "invalid hex character"
    return 16 * code + (if c.isDigit then c.toNat - 48 else c.toLower.toNat - 87)

/-- After a backslash. Half a surrogate pair gives the replacement character. -/
private def escaped : String.Parser Char := do
  match ← any with
  | 'n' => return '\n'
  | 'r' => return '\r'
  | 't' => return '\t'
  | 'b' => return '\x08'
  | 'f' => return '\x0c'
  | 'u' =>
    let code ← codeUnit
    if code < 0xD800 || 0xE000 ≤ code then return Char.ofNat code
    let pair : String.Parser Char := do
      let low ← skipString "\\u" *> codeUnit
      unless code < 0xDC00 && 0xDC00 ≤ low && low < 0xE000 do failure
      return Char.ofNat (0x10000 + (code - 0xD800) * 0x400 + (low - 0xDC00))
    attempt pair <|> pure '\ufffd'
  | c => if c == '"' || c == '\\' || c == '/' then return c else fail "illegal \\u escape"

/-- After the opening quote. -/
private def text (done : _root_.String) : String.Parser _root_.String := do
  let c ← any
  if c == '"' then return done
  if c.toNat < 32 then fail "unexpected character in string"
  text (done.push (← if c == '\\' then escaped else pure c))

private def digitRun (complaint : _root_.String) : String.Parser _root_.String := do
  unless (← peek!).isDigit do fail complaint
  return (← String.takeWhile Char.isDigit).copy

private def number : String.Parser JsonNumber := do
  let isNegative ← skips '-'
  let whole ← if ← skips '0' then pure "0" else digitRun "expected 1-9"
  let fraction ← if ← skips '.' then digitRun "expected digit" else pure ""
  let size := Int.ofNat (whole ++ fraction).toNat!
  let value : JsonNumber := ⟨if isNegative then -size else size, fraction.length⟩
  unless ← skips 'e' <||> skips 'E' do return value
  if ← skips '-' then return value.shiftr (← digitRun "expected 0-9").toNat!
  let _ ← skips '+'
  return value.shiftl (← digitRun "expected 0-9").toNat!

/-- After an item: whether another follows. -/
private def continues (closing : Char) (place : _root_.String) : String.Parser Bool := do
  let c ← any
  unless c == ',' || c == closing do fail s!"unexpected character in {place}"
  return c == ','

private def items (done : Array Json) : String.Parser Json := do
  let done := done.push (← value)
  if ← continues ']' "array" then items done else return .arr done

private def members (done : Std.TreeMap _root_.String Json) : String.Parser Json := do
  ws
  unless (← peek!) == '"' do fail "expected \""
  let key ← skip *> text "" <* ws
  unless (← peek!) == ':' do fail "expected :"
  let done := done.insert key (← skip *> value)
  if ← continues '}' "object" then members done else return .obj done

/-- With the white space around it. -/
private def value : String.Parser Json := do
  ws
  let result : Json ← match ← peek! with
    | '[' => do skip; ws; if ← skips ']' then pure (.arr #[]) else items #[]
    | '{' => do skip; ws; if ← skips '}' then pure (.obj .empty) else members .empty
    | '"' => Json.str <$> (skip *> text "")
    | 't' => skipString "true" *> pure (.bool true)
    | 'f' => skipString "false" *> pure (.bool false)
    | 'n' => skipString "null" *> pure .null
    | c => if c == '-' || c.isDigit then Json.num <$> number else fail "unexpected input"
  ws
  return result

private def whole (s : _root_.String) : Except _root_.String Json := String.Parser.run (value <* eof) s

end Lean.Json.Parser

def Lean.Json.parse (s : String) : Except String Lean.Json := Parser.whole s
