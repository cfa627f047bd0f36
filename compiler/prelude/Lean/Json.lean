/-! JSON values and their text. -/

namespace Lean

/-- `mantissa / 10 ^ exponent`. -/
structure JsonNumber where
  mantissa : Int
  exponent : Nat

namespace JsonNumber

@[inline] protected def fromInt (n : Int) : JsonNumber := ⟨n, 0⟩
@[inline] protected def fromNat (n : Nat) : JsonNumber := ⟨Int.ofNat n, 0⟩
protected def shiftl (n : JsonNumber) (s : Nat) : JsonNumber := ⟨n.mantissa * 10 ^ (s - n.exponent), n.exponent - s⟩
protected def shiftr (n : JsonNumber) (s : Nat) : JsonNumber := ⟨n.mantissa, n.exponent + s⟩

/-- A gap between the exponents counts only up to the length of the other mantissa. -/
def lt (a b : JsonNumber) : Bool :=
  let scaled (n other : JsonNumber) : Int :=
    n.mantissa * 10 ^ min (other.exponent - n.exponent) (other.mantissa.natAbs.log2 + 1)
  scaled a b < scaled b a

def toFloat (n : JsonNumber) : Float :=
  let size : Float := OfScientific.ofScientific n.mantissa.natAbs true n.exponent
  if n.mantissa < 0 then -size else size

/-- At most nine zeros follow the point, and an exponent stands for the others. -/
protected def toString (n : JsonNumber) : String :=
  let size := n.mantissa.natAbs
  let hidden := n.exponent - ((toString size).length + 9)
  let unit := 10 ^ (n.exponent - hidden)
  let fraction := ((toString (size % unit + unit)).drop 1).dropEndWhile '0'
  (if n.mantissa < 0 then "-" else "") ++ toString (size / unit) ++
    (if fraction.isEmpty then "" else "." ++ fraction.copy) ++ (if hidden = 0 then "" else s!"e-{hidden}")

instance : Inhabited JsonNumber := ⟨⟨0, 0⟩⟩
instance : DecidableEq JsonNumber :=
  fun a b => Beans.decidableOfBool (a.mantissa == b.mantissa && a.exponent == b.exponent)
instance : Coe Nat JsonNumber := ⟨JsonNumber.fromNat⟩
instance : Coe Int JsonNumber := ⟨JsonNumber.fromInt⟩
instance {n : Nat} : OfNat JsonNumber n := ⟨JsonNumber.fromNat n⟩
instance : OfScientific JsonNumber :=
  ⟨fun m isFraction e => if isFraction then ⟨Int.ofNat m, e⟩ else (JsonNumber.fromNat m).shiftl e⟩
instance : Neg JsonNumber := ⟨fun n => ⟨-n.mantissa, n.exponent⟩⟩
instance : LT JsonNumber := ⟨fun a b => a.lt b = true⟩
instance (a b : JsonNumber) : Decidable (a < b) := Beans.decidableOfBool (a.lt b)
instance : Ord JsonNumber := ⟨fun a b => if a.lt b then .lt else if b.lt a then .gt else .eq⟩
instance : ToString JsonNumber := ⟨JsonNumber.toString⟩
instance : Repr JsonNumber := ⟨fun n _ => .text s!"⟨{n.mantissa},{n.exponent}⟩"⟩

end JsonNumber

inductive Json where
  | null
  | bool (b : Bool)
  | num (n : JsonNumber)
  | str (s : String)
  | arr (elems : Array Json)
  | obj (kvPairs : Std.TreeMap String Json)

namespace Json

private def same : Json → Json → Bool
  | .null, .null => true
  | .bool a, .bool b => a == b
  | .num a, .num b => a == b
  | .str a, .str b => a == b
  | .arr a, .arr b => a.isEqv b same
  | .obj a, .obj b => a.size == b.size && a.all fun key value => (b.get? key).any (same value)
  | _, _ => false

instance : Inhabited Json := ⟨.null⟩
instance : BEq Json := ⟨same⟩
instance : Coe Nat Json := ⟨fun n => .num (.fromNat n)⟩
instance : Coe Int Json := ⟨fun n => .num (.fromInt n)⟩
instance : Coe String Json := ⟨.str⟩
instance : Coe Bool Json := ⟨.bool⟩
instance {n : Nat} : OfNat Json n := ⟨.num (.fromNat n)⟩

def mkObj (o : List (String × Json)) : Json := .obj (.ofList o)
def isNull (j : Json) : Bool := j matches .null
def getBool? : Json → Except String Bool | .bool b => .ok b | _ => .error "Bool expected"
def getNum? : Json → Except String JsonNumber | .num n => .ok n | _ => .error "number expected"
def getInt? : Json → Except String Int | .num ⟨n, 0⟩ => .ok n | _ => .error "Integer expected"
def getNat? : Json → Except String Nat | .num ⟨.ofNat n, 0⟩ => .ok n | _ => .error "Natural number expected"
def getStr? : Json → Except String String | .str s => .ok s | _ => .error "String expected"
def getArr? : Json → Except String (Array Json) | .arr a => .ok a | _ => .error "array expected"
def getObj? : Json → Except String (Std.TreeMap String Json) | .obj o => .ok o | _ => .error "object expected"

def getObjVal? (j : Json) (k : String) : Except String Json :=
  j.getObj? >>= fun o => (o.get? k).elim (.error s!"property not found: {k}") .ok
def getArrVal? (j : Json) (i : Nat) : Except String Json :=
  j.getArr? >>= fun a => a[i]?.elim (.error s!"index out of bounds: {i}") .ok
def getObjValD (j : Json) (k : String) : Json := (j.getObjVal? k).toOption.getD .null

def getTag? : Json → Option String
  | .str tag => some tag
  | .obj o => if o.size = 1 then o.minKey? else none
  | _ => none

def setObjVal! (j : Json) (k : String) (v : Json) : Json :=
  match j with
  | .obj o => .obj (o.insert k v)
  | _ => panic "PANIC at Lean.Json.setObjVal!: not an object"

def mergeObj : Json → Json → Json
  | .obj a, .obj b => .obj (a.union b)
  | _, b => b

def escape (s : String) (acc : String := "") : String :=
  s.foldl (init := acc) fun out c =>
    if c == '"' || c == '\\' then (out.push '\\').push c
    else if c == '\n' then out ++ "\\n"
    else if c == '\r' then out ++ "\\r"
    else if c.toNat < 32 then ((out ++ "\\u00").push (c.toNat / 16).digitChar).push (c.toNat % 16).digitChar
    else out.push c

def renderString (s : String) (acc : String := "") : String := (escape s (acc.push '"')).push '"'

private def appendTo (out : String) (j : Json) : String :=
  let separated (out : String) : String := if out.back == '[' || out.back == '{' then out else out.push ','
  match j with
  | .null => out ++ "null"
  | .bool b => out ++ toString b
  | .num n => out ++ n.toString
  | .str s => renderString s out
  | .arr a => (a.foldl (fun out item => appendTo (separated out) item) (out.push '[')).push ']'
  | .obj o =>
    (o.foldl (fun out key value => appendTo ((renderString key (separated out)).push ':') value) (out.push '{')).push '}'

def compress (j : Json) : String := appendTo "" j

/-- As in Lean, the keys of an object come in descending order. -/
def render : Json → Std.Format
  | .arr a => .sbracket (.commaSeparated (a.toList.map render))
  | .obj o =>
    let entries : List Std.Format :=
      o.foldl (fun later key value => .group (.text (renderString key ++ ":") ++ .line ++ render value) :: later) []
    .bracket "{" (.commaSeparated entries) "}"
  | j => .text j.compress

def pretty (j : Json) (lineWidth : Nat := 80) : String := j.render.pretty lineWidth

instance : Std.ToFormat Json := ⟨render⟩
instance : ToString Json := ⟨fun j => j.pretty⟩

end Json
end Lean
