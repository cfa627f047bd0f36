/-! Hierarchical names, as `` `a.b `` writes them. -/

inductive Lean.Name where
  | anonymous
  | str (pre : Lean.Name) (str : String)
  | num (pre : Lean.Name) (i : Nat)

namespace Lean.Name

@[inline] def mkSimple (s : String) : Name := .str .anonymous s
@[inline] def mkStr (p : Name) (s : String) : Name := .str p s
@[inline] def mkNum (p : Name) (v : Nat) : Name := .num p v
def isAnonymous (n : Name) : Bool := n matches .anonymous
def getPrefix (n : Name) : Name := match n with | .anonymous => n | .str p _ | .num p _ => p

protected def beq : Name → Name → Bool
  | .anonymous, .anonymous => true
  | .str p s, .str q t => s == t && Name.beq p q
  | .num p i, .num q j => i == j && Name.beq p q
  | _, _ => false

protected def hash : Name → UInt64
  | .anonymous => 1723
  | .str p s => mixHash (Name.hash p) (hash s)
  | .num p i => mixHash (Name.hash p) (if i < 2 ^ 64 then i.toUInt64 else 17)

protected def append (a : Name) : Name → Name
  | .anonymous => a
  | .str p s => .str (Name.append a p) s
  | .num p i => .num (Name.append a p) i

private def quoted (s : String) : String :=
  let isLetter (c : Char) : Bool := c.isAlpha || c == '_' || Nat.blt 127 c.toNat
  let continues (c : Char) : Bool := isLetter c || c.isDigit || "'!?".contains c
  if !s.isEmpty && isLetter s.front && s.all continues then s else "«" ++ s ++ "»"

protected def toString (n : Name) (escape : Bool := true) : String :=
  let under (p : Name) (last : String) : String := if p.isAnonymous then last else Name.toString p escape ++ "." ++ last
  match n with
  | .anonymous => "[anonymous]"
  | .str p s => under p (if escape then quoted s else s)
  | .num p i => under p (toString i)

instance : Inhabited Name := ⟨.anonymous⟩
instance : BEq Name := ⟨Name.beq⟩
instance : DecidableEq Name := fun a b => Beans.decidableOfBool (Name.beq a b)
instance : Hashable Name := ⟨Name.hash⟩
instance : Append Name := ⟨Name.append⟩
instance : ToString Name := ⟨fun n => n.toString⟩
instance : Repr Name := ⟨fun n _ => .text (if n.isAnonymous then "Lean.Name.anonymous" else "`" ++ n.toString)⟩

end Lean.Name

def String.toName (s : String) : Lean.Name :=
  if s.isEmpty then .anonymous
  else (s.splitOn ".").foldl (init := .anonymous) fun p part => part.toNat?.elim (.str p part) (.num p)

namespace Lean
export Std (Format ToFormat)
export Std.ToFormat (format)
namespace Format
export Std.Format (nil line align text nest append group fill join joinSep prefixJoin joinSuffix bracket
  bracketFill paren sbracket nestD indentD pretty defIndent defWidth)
end Format
end Lean
