/-! Documents, and how they are laid out within a width. -/

namespace Std

inductive Format.FlattenBehavior where
  | allOrNone
  | fill

inductive Format where
  | nil
  | line
  | align (force : Bool)
  | text (s : String)
  | nest (indent : Int) (f : Format)
  | append (left right : Format)
  | group (f : Format) (behavior : Format.FlattenBehavior := Format.FlattenBehavior.allOrNone)
  | tag (n : Nat) (f : Format)

class ToFormat (α : Type) where
  format : α → Format

export ToFormat (format)

instance : Inhabited Format := ⟨.nil⟩
instance : Append Format := ⟨Format.append⟩
instance : Coe String Format := ⟨Format.text⟩
instance : ToString Format := ⟨fun f => f.pretty⟩
instance (priority := low) [ToString α] : ToFormat α := ⟨fun a => .text (toString a)⟩
instance : ToFormat Format := ⟨fun f => f⟩
instance [ToFormat α] : ToFormat (List α) :=
  ⟨fun l => if l.isEmpty then .text "[]" else .sbracket (.commaSeparated (l.map format))⟩
instance [ToFormat α] : ToFormat (Array α) := ⟨fun as => .text "#" ++ format as.toList⟩
instance [ToFormat α] : ToFormat (Option α) :=
  ⟨fun x => x.elim (.text "none") fun a => .text "some " ++ format a⟩
instance [ToFormat α] [ToFormat β] : ToFormat (α × β) :=
  ⟨fun p => .paren (.commaSeparated [format p.1, format p.2])⟩

namespace Format

def defIndent : Nat := 2
def defWidth : Nat := 120
@[inline] def fill (f : Format) : Format := .group f .fill
@[inline] def isNil (f : Format) : Bool := match f with | .nil => true | _ => false
def join (xs : List Format) : Format := xs.foldl Format.append (.text "")
def prefixJoin [ToFormat α] (pre : Format) (xs : List α) : Format :=
  xs.foldl (fun done a => done ++ pre ++ format a) Format.nil
def joinSuffix [ToFormat α] (xs : List α) (suffix : Format) : Format :=
  xs.foldl (fun done a => done ++ format a ++ suffix) Format.nil

def joinSep [ToFormat α] (xs : List α) (sep : Format) : Format :=
  match xs with
  | [] => .nil
  | first :: rest => rest.foldl (fun done a => done ++ sep ++ format a) (format first)

private def commaSeparated (items : List Format) : Format := joinSep items (.text "," ++ .line)
private def enclose (l : String) (f : Format) (r : String) : Format :=
  .nest (Int.ofNat l.length) (.text l ++ f ++ .text r)
def bracket (l : String) (f : Format) (r : String) : Format := .group (enclose l f r)
def bracketFill (l : String) (f : Format) (r : String) : Format := fill (enclose l f r)
def paren (f : Format) : Format := bracket "(" f ")"
def sbracket (f : Format) : Format := bracket "[" f "]"
def nestD (f : Format) : Format := .nest 2 f
def indentD (f : Format) : Format := nestD (.line ++ f)

def isEmpty : Format → Bool
  | .nil | .align _ => true
  | .line => false
  | .text s => s.isEmpty
  | .append left right => isEmpty left && isEmpty right
  | .nest _ f | .group f _ | .tag _ f => isEmpty f

/-! The layout works through a stack of open groups, each with the items it has yet to print. -/

private structure Item where
  format : Format
  indent : Int

private inductive Mode where
  | flat
  | broken
  /-- The outermost level, which a newline in a text does not make flat. -/
  | top

private structure Group where
  mode : Mode
  behavior : FlattenBehavior
  items : List Item

@[inline] private def Group.isFlat (g : Group) : Bool := match g.mode with | .flat => true | _ => false

/-- The outcome of measuring a document: it goes on to this column, or a line ends there. -/
private inductive Reach where
  | continues (column : Nat)
  | ends (column : Nat)
  /-- By a newline in a text that is to be flat. -/
  | torn (column : Nat)

private def reach (width : Nat) (f : Format) (flat : Bool) (indent : Int) (column : Nat) : Reach :=
  match f with
  | .nil => .continues column
  | .line => if flat then .continues (column + 1) else .ends column
  | .align force =>
    if flat && !force then .continues column
    -- Lean counts the distance back to the indentation here, not the padding up to it.
    else if indent < Int.ofNat column then .continues (2 * Int.ofNat column - indent).toNat
    else .ends column
  | .text s =>
    let newline := s.findIn 0 s.utf8ByteSize "\n"
    let column := column + (s.copyRange 0 newline).length
    if newline = s.utf8ByteSize then .continues column else if flat then .torn column else .ends column
  | .nest more f => reach width f flat (indent + more) column
  | .group f _ => reach width f true indent column
  | .tag _ f => reach width f flat indent column
  | .append left right =>
    match reach width left flat indent column with
    | .continues column => if width < column then .ends column else reach width right flat indent column
    | other => other

/-- Whether the rest of the line ends within the width. `own` is set while the items are those of the group
being decided, which a newline in a text rules out. An item's indentation is taken relative to `start`. -/
private def fits (width : Nat) (flat own : Bool) (items : List Item) (outer : List Group)
    (start column : Nat) : Bool :=
  if width < column then false
  else
    match items with
    | item :: rest =>
      (match reach width item.format flat (item.indent + Int.ofNat (column - start)) column with
      | .continues column => fits width flat own rest outer start column
      | .ends column => Nat.ble column width
      | .torn column => !own && Nat.ble column width)
    | [] =>
      match outer with
      | [] => true
      | g :: outer => fits width g.isFlat false g.items outer start column

/-- A group that fills is flat up to its next line break if that much fits. -/
private def openGroup (width : Nat) (behavior : FlattenBehavior) (items : List Item) (outer : List Group)
    (column : Nat) : Group :=
  let whole := match behavior with | .allOrNone => true | .fill => false
  ⟨if fits (Nat.max width column) whole true items outer column column then .flat else .broken, behavior, items⟩

@[inline] private def newLine (out : String) (indent : Int) : String := (out.push '\n').pushn ' ' indent.toNat

private def layOut (width : Nat) (g : Group) (outer : List Group) (out : String) (column : Nat) : String :=
  match g.items with
  | [] =>
    (match outer with
    | [] => out
    | g :: outer => layOut width g outer out column)
  | ⟨f, indent⟩ :: rest =>
    let next (items : List Item) : Group := ⟨g.mode, g.behavior, items⟩
    let margin := indent.toNat
    match f with
    | .nil => layOut width (next rest) outer out column
    | .tag _ f => layOut width (next (⟨f, indent⟩ :: rest)) outer out column
    | .nest more f => layOut width (next (⟨f, indent + more⟩ :: rest)) outer out column
    | .append left right => layOut width (next (⟨left, indent⟩ :: ⟨right, indent⟩ :: rest)) outer out column
    | .group f behavior =>
      if g.isFlat then layOut width (next (⟨f, indent⟩ :: rest)) outer out column
      else
        let outer := next rest :: outer
        layOut width (openGroup width behavior [⟨f, indent⟩] outer column) outer out column
    | .align force =>
      if g.isFlat && !force then layOut width (next rest) outer out column
      else if column < margin then layOut width (next rest) outer (out.pushn ' ' (margin - column)) margin
      else layOut width (next rest) outer (newLine out indent) margin
    | .text s =>
      let newline := s.findIn 0 s.utf8ByteSize "\n"
      if newline = s.utf8ByteSize then layOut width (next rest) outer (out ++ s) (column + s.length)
      else
        let items : List Item := ⟨.text (s.copyRange (newline + 1) s.utf8ByteSize), indent⟩ :: rest
        let following := match g.mode with
          | .top => next items
          | _ => openGroup width g.behavior items outer margin
        layOut width following outer (newLine (out.appendRange s 0 newline) indent) margin
    | .line =>
      match g.behavior with
      | .allOrNone =>
        if g.isFlat then layOut width (next rest) outer (out.push ' ') (column + 1)
        else layOut width (next rest) outer (newLine out indent) margin
      | .fill =>
        let sameLine := openGroup (width - 1) .fill rest outer column
        if g.isFlat && sameLine.isFlat then layOut width sameLine outer (out.push ' ') (column + 1)
        else layOut width (openGroup width .fill rest outer margin) outer (newLine out indent) margin

def pretty (f : Format) (width : Nat := defWidth) (indent : Nat := 0) (column : Nat := 0) : String :=
  layOut width ⟨.top, .allOrNone, [⟨f, Int.ofNat indent⟩]⟩ [] "" column

end Format
end Std

def String.toFormat (s : String) : Std.Format := Std.Format.joinSep (s.splitOn "\n") .line
