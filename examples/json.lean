-- Parser combinators, used to read JSON, and a pretty printer for it.

inductive Json where
  | null
  | bool (b : Bool)
  | num (n : Int)
  | str (s : String)
  | arr (items : Array Json)
  | obj (fields : List (String × Json))
  deriving Inhabited, BEq

structure Parser (α : Type) where
  run : List Char → Option (α × List Char)

instance : Inhabited (Parser α) := ⟨⟨fun _ => none⟩⟩

instance : Monad Parser where
  pure a := ⟨fun s => some (a, s)⟩
  bind p f := ⟨fun s => p.run s >>= fun (a, rest) => (f a).run rest⟩

instance : Alternative Parser where
  failure := default
  orElse p q := ⟨fun s => p.run s <|> (q ()).run s⟩

def satisfy (ok : Char → Bool) : Parser Char where
  run
    | c :: cs => if ok c then some (c, cs) else none
    | [] => none

def char (c : Char) := satisfy (· == c)

partial def many (p : Parser α) : Parser (List α) :=
  (do let x ← p; let xs ← many p; pure (x :: xs)) <|> pure []

def many1 (p : Parser α) : Parser (List α) := List.cons <$> p <*> many p

def spaces : Parser Unit := many (satisfy Char.isWhitespace) *> pure ()

def symbol (s : String) : Parser Unit := do
  for c in s.toList do
    let _ ← char c
  spaces

def sepBy (p : Parser α) (sep : String) : Parser (List α) :=
  (· :: ·) <$> p <*> many (symbol sep *> p) <|> pure []

notation:max "⟪" l ", " p ", " r "⟫" => symbol l *> p <* symbol r

def integer : Parser Int := do
  let negative ← optional (char '-')
  let digits ← many1 (satisfy Char.isDigit) <* spaces
  let n : Int := digits.foldl (fun n d => 10 * n + (d.toNat - 48)) 0
  return if negative.isSome then -n else n

def string : Parser String :=
  char '"' *> (String.ofList <$> many (escaped <|> satisfy (· ≠ '"'))) <* symbol "\""
where
  escaped := char '\\' *> (satisfy (fun _ => true) <&> fun | 'n' => '\n' | 't' => '\t' | c => c)

partial def value (_ : Unit) : Parser Json :=
  symbol "null" *> pure .null
  <|> symbol "true" *> pure (.bool true)
  <|> symbol "false" *> pure (.bool false)
  <|> .num <$> integer
  <|> .str <$> string
  <|> (fun xs => .arr xs.toArray) <$> ⟪"[", sepBy (value ()) ",", "]"⟫
  <|> .obj <$> ⟪"{", sepBy (do return (← string <* symbol ":", ← value ())) ",", "}"⟫

def Json.parse (text : String) : Option Json :=
  match (spaces *> value ()).run text.toList with
  | some (json, []) => json
  | _ => none

open Std Format in
partial def Json.format : Json → Format
  | .null => "null"
  | .bool b => toString b
  | .num n => f!"{n}"
  | .str s => s.quote
  | .arr items => bracket "[" (joinSep (items.toList.map Json.format) ("," ++ line)) "]"
  | .obj fields =>
    let entries := fields.map fun (key, v) => group (nest 2 f!"{key.quote}:{line}{v.format}")
    bracket "{" (joinSep entries ("," ++ line)) "}"

instance : GetElem? Json String Json (fun _ _ => True) where
  getElem j key _ := match j with | .obj fields => (fields.lookup key).getD .null | _ => .null
  getElem? j key := match j with | .obj fields => fields.lookup key | _ => none

partial def Json.total : Json → Int
  | .num n => n
  | .arr items => items.foldl (· + ·.total) 0
  | .obj fields => fields.map (·.snd.total) |>.sum
  | _ => 0

def sample := r#"{"name": "beans\n", "sizes": [1, -20, 300, [4000, 50000]], "open": true,
  "owner": {"id": 7, "tags": ["lean", "reference counting", "tasks"], "home": null}}"#

def main : IO UInt32 := do
  let some json := Json.parse sample
    | IO.eprintln "cannot parse the sample"; return 1
  for width in [200, 40] do
    IO.println (json.format.pretty width)
  IO.println s!"sum {json.total}, id {json["owner"]["id"].format}, missing {json["x"]?.isNone}"
  IO.println s!"round trip {Json.parse json.format.pretty == some json}, bad {(Json.parse "[1,]").isSome}"
  return 0
