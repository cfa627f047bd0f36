-- Huffman coding: builds a code, packs a text into bytes and reads it back.
import Std.Data.HashMap

inductive Tree (α : Type) where
  | leaf (symbol : α)
  | fork (zero one : Tree α)
  deriving Repr, Inhabited

def frequencies [BEq α] [Hashable α] (xs : List α) : Std.HashMap α Nat :=
  xs.foldl (init := ∅) fun counts x => counts.alter x fun n => some (n.getD 0 + 1)

def insertByWeight (x : Nat × β) : List (Nat × β) → List (Nat × β)
  | [] => [x]
  | y :: ys => if x.1 < y.1 then x :: y :: ys else y :: insertByWeight x ys

theorem length_insertByWeight (x : Nat × β) (ys) : (insertByWeight x ys).length = ys.length + 1 := by
  induction ys <;> simp [insertByWeight]
  split <;> simp [*]

def build : List (Nat × Tree α) → Option (Tree α)
  | [] => none
  | [(_, t)] => t
  | (v, a) :: (w, b) :: rest => build (insertByWeight (v + w, .fork a b) rest)
termination_by trees => trees.length
decreasing_by simp [length_insertByWeight]

def Tree.codes (t : Tree α) (path : List Bool := []) : List (α × List Bool) :=
  match t with
  | leaf s => [(s, path.reverse)]
  | fork l r => l.codes (false :: path) ++ r.codes (true :: path)

structure Bits where
  bytes : ByteArray := .empty
  count : Nat := 0

def Bits.push (bits : Bits) (bit : Bool) : Bits :=
  let ⟨bytes, count⟩ := bits
  let bytes := if count % 8 = 0 then bytes.push 0 else bytes
  let mask : UInt8 := bif bit then 0x80 >>> (count % 8).toUInt8 else 0
  { bytes := bytes.set! (count / 8) (bytes[count / 8]! ||| mask), count := count + 1 }

instance [Monad m] : ForIn m Bits Bool where
  forIn bits init f := forIn [0:bits.count] init fun i =>
    f ((bits.bytes.get! (i / 8) <<< UInt8.ofNat (i % 8)) &&& 0x80 ≠ 0)

def decode (root : Tree α) (bits : Bits) : Array α := Id.run do
  let mut (output, node) := (#[], root)
  for bit in bits do
    if let .fork l r := node then node := if bit then r else l
    if let .leaf s := node then
      output := output.push s
      node := root
  return output

def hex (bytes : ByteArray) : String :=
  bytes.foldl (fun s b => s ++ String.ofList [(b / 16).toNat.digitChar, (b % 16).toNat.digitChar]) ""

def main : IO Unit := do
  let text := "it was the best of times, it was the worst of times"
  let weights := (frequencies text.toList).toArray.qsort fun (a, m) (b, n) => m < n || m == n && a < b
  let some tree := build (weights.toList.map fun (c, n) => (n, .leaf c))
    | throw (IO.userError "empty text")
  let table := Std.HashMap.ofList tree.codes
  for (c, n) in weights.reverse.take 5 do
    IO.println s!"{repr c} ×{n}: {String.join (table[c]!.map (toString ·.toNat))}"
  let bits := text.foldl (fun bits c => table[c]!.foldl Bits.push bits) {}
  IO.println s!"{bits.count} bits for {8 * text.utf8ByteSize}: {hex bits.bytes}"
  IO.println (String.ofList (decode tree bits).toList)
