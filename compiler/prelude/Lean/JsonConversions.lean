/-! Values to and from JSON. -/

namespace Lean

class ToJson (α : Type) where
  toJson : α → Json

class FromJson (α : Type) where
  fromJson? : Json → Except String α

export ToJson (toJson)
export FromJson (fromJson?)

instance : ToJson Json := ⟨id⟩
instance : ToJson JsonNumber := ⟨.num⟩
instance : ToJson Unit := ⟨fun _ => .obj .empty⟩
instance : ToJson Bool := ⟨.bool⟩
instance : ToJson Nat := ⟨fun n => .num (.fromNat n)⟩
instance : ToJson Int := ⟨fun n => .num (.fromInt n)⟩
instance : ToJson UInt64 := ⟨fun n => .str (toString n)⟩
instance : ToJson String := ⟨.str⟩
instance : ToJson System.FilePath := ⟨fun path => .str path.toString⟩
instance [ToJson α] : ToJson (Array α) := ⟨fun a => .arr (a.map toJson)⟩
instance [ToJson α] : ToJson (List α) := ⟨fun l => toJson l.toArray⟩
instance [ToJson α] : ToJson (Option α) := ⟨fun o => o.elim .null toJson⟩
instance [ToJson α] [ToJson β] : ToJson (α × β) := ⟨fun p => .arr #[toJson p.1, toJson p.2]⟩

/-- Keeps the six decimals that a float prints. -/
instance : ToJson Float where
  toJson x :=
    if x.isNaN then .str "NaN"
    else if x.isInf then .str (if x < 0 then "-Infinity" else "Infinity")
    else if x == 0 then .num 0
    else (Json.parse (toString x)).toOption.getD .null

instance : FromJson Json := ⟨.ok⟩
instance : FromJson JsonNumber := ⟨Json.getNum?⟩
instance : FromJson Bool := ⟨Json.getBool?⟩
instance : FromJson Nat := ⟨Json.getNat?⟩
instance : FromJson Int := ⟨Json.getInt?⟩
instance : FromJson String := ⟨Json.getStr?⟩
instance : FromJson System.FilePath := ⟨fun j => j.getStr?.map System.FilePath.mk⟩
instance [FromJson α] : FromJson (Array α) :=
  ⟨fun | .arr a => a.mapM fromJson? | j => .error s!"expected JSON array, got '{j}'"⟩
instance [FromJson α] : FromJson (List α) := ⟨fun j => (fromJson? j).map Array.toList⟩
instance [FromJson α] : FromJson (Option α) := ⟨fun | .null => .ok none | j => (fromJson? j).map some⟩
instance [FromJson α] [FromJson β] : FromJson (α × β) where
  fromJson?
    | .arr #[a, b] => return (← fromJson? a, ← fromJson? b)
    | j => .error s!"expected pair, got '{j}'"

instance : FromJson Float where
  fromJson?
    | .num n => .ok n.toFloat
    | .str "NaN" => .ok (0 / 0)
    | .str "Infinity" => .ok (1 / 0)
    | .str "-Infinity" => .ok (-1 / 0)
    | _ => .error "Expected a number or a string 'Infinity', '-Infinity', 'NaN'."

namespace Json

def getObjValAs? (j : Json) (α : Type) [FromJson α] (k : String) : Except String α := fromJson? (j.getObjValD k)
def setObjValAs! (j : Json) {α : Type} [ToJson α] (k : String) (v : α) : Json := j.setObjVal! k (toJson v)
def opt [ToJson α] (k : String) (value : Option α) : List (String × Json) := value.toList.map (k, toJson ·)

/-! What derived instances are made of. -/

private def member [ToJson α] (k : String) (value : α) : List (String × Json) := [(k, toJson value)]
private def ofMembers (members : List (List (String × Json))) : Json := mkObj members.flatten

private def field [FromJson α] (j : Json) (k place : String) : Except String α :=
  (j.getObjValAs? α k).mapError (s!"{place}: " ++ ·)

/-- A constructor with its fields, which are in an object if they have `names`. -/
private def tagged (tag : String) (names : List String) : List Json → Json
  | [] => .str tag
  | fields@(first :: rest) =>
    mkObj [(tag, if !names.isEmpty then mkObj (names.zip fields) else if rest.isEmpty then first else .arr fields.toArray)]

private def tagOf (j : Json) : Except String String := j.getTag?.elim (.error "no inductive tag found") .ok

private def fieldsOf (j : Json) (tag : String) (names : List String) (count : Nat) : Except String (List Json) := do
  if count = 0 then return []
  let content ← j.getObjVal? tag
  if !names.isEmpty then return ← names.mapM content.getObjVal?
  if count = 1 then return [content]
  let fields ← content.getArr?
  if fields.size = count then return fields.toList else throw s!"incorrect number of fields: {fields.size} ≟ {count}"

private def fieldAt [FromJson α] (fields : List Json) (i : Nat) : Except String α := fromJson? (fields.getD i .null)

end Json
end Lean
