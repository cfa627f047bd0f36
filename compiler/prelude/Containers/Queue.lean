/-! A first-in, first-out queue of two lists. -/

namespace Std

structure Queue (α : Type) where
  eList : List α := []
  dList : List α := []

@[inline] def Queue.empty : Queue α := ⟨[], []⟩
@[inline] def Queue.isEmpty (q : Queue α) : Bool := q.dList.isEmpty && q.eList.isEmpty
@[inline] def Queue.enqueue (v : α) (q : Queue α) : Queue α := ⟨v :: q.eList, q.dList⟩
def Queue.enqueueAll (vs : List α) (q : Queue α) : Queue α := ⟨vs ++ q.eList, q.dList⟩
def Queue.toArray (q : Queue α) : Array α := (q.dList ++ q.eList.reverse).toArray

def Queue.dequeue? (q : Queue α) : Option (α × Queue α) :=
  match q with
  | ⟨back, a :: front⟩ => some (a, ⟨back, front⟩)
  | ⟨back, []⟩ => match back.reverse with | a :: front => some (a, ⟨[], front⟩) | [] => none

instance : EmptyCollection (Queue α) := ⟨Queue.empty⟩
instance : Inhabited (Queue α) := ⟨Queue.empty⟩

end Std
