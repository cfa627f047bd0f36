/-! Parser combinators. An alternative is tried only if the parser before it failed without consuming input. -/

namespace Std.Internal

inductive Parsec.Error where
  | eof
  | other (s : String)

instance : ToString Parsec.Error := ⟨fun | .eof => "unexpected end of input" | .other s => s⟩

inductive Parsec.ParseResult (α ι : Type) where
  | success (pos : ι) (res : α)
  | error (pos : ι) (err : Parsec.Error)

def Parsec (ι α : Type) : Type := ι → Parsec.ParseResult α ι

namespace Parsec

class Input (ι : Type) (elem idx : outParam Type) where
  pos : ι → idx
  next : ι → ι
  curr : ι → elem
  hasNext : ι → Bool

instance : Inhabited (Parsec ι α) := ⟨fun it => .error it (.other "")⟩

instance : Monad (Parsec ι) where
  pure a := fun it => .success it a
  bind p f := fun it =>
    match p it with
    | .success rest a => f a rest
    | .error at_ e => .error at_ e

@[inline] def fail (msg : String) : Parsec ι α := fun it => .error it (.other msg)

@[inline] def tryCatch [Input ι elem idx] [DecidableEq idx] (p : Parsec ι α) (csuccess : α → Parsec ι β)
    (cerror : Unit → Parsec ι β) : Parsec ι β :=
  fun it =>
  match p it with
  | .success rest a => csuccess a rest
  | .error at_ e => if Input.pos it = Input.pos at_ then cerror () at_ else .error at_ e

@[inline] def orElse [Input ι elem idx] [DecidableEq idx] (p : Parsec ι α) (q : Unit → Parsec ι α) :
    Parsec ι α :=
  Parsec.tryCatch p pure q

instance [Input ι elem idx] [DecidableEq idx] : Alternative (Parsec ι) where
  failure := fail ""
  orElse := Parsec.orElse

@[inline] def attempt (p : Parsec ι α) : Parsec ι α := fun it =>
  match p it with
  | .success rest a => .success rest a
  | .error _ e => .error it e

@[inline] def notFollowedBy (p : Parsec ι α) : Parsec ι Unit := fun it =>
  match p it with
  | .success _ _ => .error it (.other "")
  | .error _ _ => .success it ()

@[inline] def peek? [Input ι elem idx] : Parsec ι (Option elem) :=
  fun it => .success it (if Input.hasNext it then some (Input.curr it) else none)
@[inline] def peek! [Input ι elem idx] : Parsec ι elem :=
  fun it => if Input.hasNext it then .success it (Input.curr it) else .error it .eof
@[inline] def skip [Input ι elem idx] : Parsec ι Unit :=
  fun it => if Input.hasNext it then .success (Input.next it) () else .error it .eof
@[inline] def peekD [Input ι elem idx] (default : elem) : Parsec ι elem := (·.getD default) <$> peek?
@[inline] def peekWhen? [Input ι elem idx] (p : elem → Bool) : Parsec ι (Option elem) :=
  Option.filter p <$> peek?
@[inline] def isEof [Input ι elem idx] : Parsec ι Bool := Option.isNone <$> peek?
@[inline] def eof [Input ι elem idx] : Parsec ι Unit :=
  isEof >>= fun atEnd => if atEnd then pure () else fail "expected end of input"
@[inline] def any [Input ι elem idx] : Parsec ι elem := peek! <* skip

@[inline] private def expect [Input ι elem idx] (p : elem → Bool) (complaint : Unit → String) :
    Parsec ι elem :=
  peek! >>= fun c => if p c then any else fail (complaint ())

@[inline] def satisfy [Input ι elem idx] (p : elem → Bool) : Parsec ι elem :=
  expect p fun _ => "condition not satisfied"

@[specialize] private def foldMany [Input ι elem idx] [DecidableEq idx] (p : Parsec ι α) (add : β → α → β)
    (done : β) : Parsec ι β :=
  Parsec.tryCatch p (fun a => foldMany p add (add done a)) fun _ => pure done

@[inline] def manyCore [Input ι elem idx] [DecidableEq idx] (p : Parsec ι α) (acc : Array α) :
    Parsec ι (Array α) :=
  foldMany p Array.push acc
@[inline] def many [Input ι elem idx] [DecidableEq idx] (p : Parsec ι α) : Parsec ι (Array α) :=
  manyCore p #[]
@[inline] def many1 [Input ι elem idx] [DecidableEq idx] (p : Parsec ι α) : Parsec ι (Array α) :=
  p >>= fun a => manyCore p #[a]
@[inline] def manyCharsCore [Input ι elem idx] [DecidableEq idx] (p : Parsec ι Char) (acc : String) :
    Parsec ι String :=
  foldMany p (·.push ·) acc
@[inline] def manyChars [Input ι elem idx] [DecidableEq idx] (p : Parsec ι Char) : Parsec ι String :=
  manyCharsCore p ""
@[inline] def many1Chars [Input ι elem idx] [DecidableEq idx] (p : Parsec ι Char) : Parsec ι String :=
  p >>= fun c => manyCharsCore p c.toString

end Parsec
end Std.Internal

/-- A string and a byte offset into it. -/
structure Beans.TextCursor where
  text : String
  offset : Nat

instance : Std.Internal.Parsec.Input Beans.TextCursor Char Nat where
  pos it := it.offset
  next it := ⟨it.text, it.text.after it.offset⟩
  curr it := it.text.charAt it.offset
  hasNext it := Nat.blt it.offset it.text.utf8ByteSize

namespace Std.Internal.Parsec.String

abbrev Parser (α : Type) : Type := Parsec Beans.TextCursor α

protected def Parser.run (p : Parser α) (s : String) : Except String α :=
  match p ⟨s, 0⟩ with
  | .success _ a => .ok a
  | .error it e => .error s!"offset {it.offset}: {e}"

def pstring (s : String) : Parser String := fun it =>
  if s.toSlice.standsAt it.text it.offset then .success ⟨it.text, it.offset + s.utf8ByteSize⟩ s
  else .error it (.other ("expected: " ++ s))

def take (n : Nat) : Parser String := fun it =>
  let part := (it.text.toSlice.startingAt it.offset).take n
  if part.length = n then .success ⟨it.text, part.stopByte⟩ part.copy else .error it .eof

@[inline] private def takeWhile (p : Char → Bool) : Parser _root_.String.Slice := fun it =>
  let part := (it.text.toSlice.startingAt it.offset).takeWhile p
  .success ⟨it.text, part.stopByte⟩ part

@[inline] def skipString (s : String) : Parser Unit := discard (pstring s)
def pchar (c : Char) : Parser Char := expect (· == c) fun _ => s!"expected: '{c}'"
@[inline] def skipChar (c : Char) : Parser Unit := discard (pchar c)
def digit : Parser Char := expect Char.isDigit fun _ => "digit expected"
def hexDigit : Parser Char := expect Char.isHexDigit fun _ => "hex digit expected"
def asciiLetter : Parser Char := expect Char.isAlpha fun _ => "ASCII letter expected"
def ws : Parser Unit := discard (takeWhile Char.isWhitespace)

def digits : Parser Nat := do
  let run ← takeWhile Char.isDigit
  if run.isEmpty then (fun _ => 0) <$> digit else return run.copy.digitsValue

end Std.Internal.Parsec.String
