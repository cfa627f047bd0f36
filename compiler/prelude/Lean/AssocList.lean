/-! Lists of keys and values. The first entry of a key is the one that counts. -/

inductive Lean.AssocList (α β : Type) where
  | nil
  | cons (key : α) (value : β) (tail : Lean.AssocList α β)

def List.toAssocList' (l : List (α × β)) : Lean.AssocList α β := l.foldr (fun (k, v) => .cons k v) .nil

namespace Lean.AssocList

abbrev empty : AssocList α β := .nil
@[inline] def isEmpty (as : AssocList α β) : Bool := as matches .nil
@[inline] def insertNew (m : AssocList α β) (k : α) (v : β) : AssocList α β := .cons k v m

@[specialize] protected def forIn [Monad m] (as : AssocList α β) (init : δ) (f : α × β → δ → m (ForInStep δ)) : m δ :=
  match as with
  | .nil => pure init
  | .cons k v rest => continueWith (f (k, v) init) fun state => AssocList.forIn rest state f

instance : EmptyCollection (AssocList α β) := ⟨.nil⟩
instance : Inhabited (AssocList α β) := ⟨.nil⟩
instance [Monad m] : ForIn m (AssocList α β) (α × β) := ⟨AssocList.forIn⟩

@[inline] def foldlM [Monad m] (f : δ → α → β → m δ) (init : δ) (as : AssocList α β) : m δ :=
  foldOver as init fun done (entry : α × β) => f done entry.1 entry.2
@[inline] def foldl (f : δ → α → β → δ) (init : δ) (as : AssocList α β) : δ :=
  Id.run (as.foldlM (fun done k v => pure (f done k v)) init)
@[inline] def forM [Monad m] (f : α → β → m PUnit) (as : AssocList α β) : m PUnit := as.foldlM (fun _ => f) ()

@[specialize] private def first? (p : α → β → Bool) : AssocList α β → Option (α × β)
  | .nil => none
  | .cons k v rest => if p k v then some (k, v) else first? p rest

@[inline] def any (p : α → β → Bool) (as : AssocList α β) : Bool := (as.first? p).isSome
@[inline] def all (p : α → β → Bool) (as : AssocList α β) : Bool := !as.any fun k v => !p k v
def findEntry? [BEq α] (a : α) (as : AssocList α β) : Option (α × β) := as.first? fun k _ => k == a
def find? [BEq α] (a : α) (as : AssocList α β) : Option β := (as.findEntry? a).map (·.2)
def contains [BEq α] (a : α) (as : AssocList α β) : Bool := (as.findEntry? a).isSome

def toList : AssocList α β → List (α × β)
  | .nil => []
  | .cons k v rest => (k, v) :: toList rest

def mapKey (f : α → δ) (as : AssocList α β) : AssocList δ β := (as.toList.map (Prod.map f id)).toAssocList'
def mapVal (f : β → δ) (as : AssocList α β) : AssocList α δ := (as.toList.map (Prod.map id f)).toAssocList'

def replace [BEq α] (a : α) (b : β) : AssocList α β → AssocList α β
  | .nil => .nil
  | .cons k v rest => if k == a then .cons a b rest else .cons k v (replace a b rest)

def erase [BEq α] (a : α) : AssocList α β → AssocList α β
  | .nil => .nil
  | .cons k v rest => if k == a then rest else .cons k v (erase a rest)

def insert [BEq α] (m : AssocList α β) (k : α) (v : β) : AssocList α β :=
  if m.contains k then m.replace k v else m.insertNew k v

end Lean.AssocList
