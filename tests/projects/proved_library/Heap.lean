import Heap.Basic
import Heap.Lemmas
