import Heap.Basic

namespace Heap
variable [Ord α]

@[simp] theorem length_drain (heap : Heap α n) : heap.drain.length = n := by
  induction n <;> simp [drain, *]

@[simp] theorem length_sort (xs : List α) : (sort xs).length = xs.length := length_drain _

def median (xs : List α) (h : 0 < xs.length) : α := (sort xs)[xs.length / 2]'(by simp; omega)

#guard sort [3, 1, 2] = [1, 2, 3]

end Heap
