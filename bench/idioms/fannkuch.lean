-- Fannkuch-redux on bytes with machine indices, as a state machine of mutual tail calls. Argument: the length to permute.

@[inline] unsafe def ByteArray.at (a : @& ByteArray) (i : USize) : UInt8 := a.uget i lcProof
@[inline] unsafe def ByteArray.put (a : ByteArray) (i : USize) (x : UInt8) : ByteArray := a.uset i x lcProof

mutual
unsafe def copy (n : USize) (p q count : ByteArray) (sign sum best : Int32) (i : USize) : Int32 × Int32 :=
  if i < n then copy n p (q.put i (p.at i)) count sign sum best (i + 1) else turn n p q count sign sum best 0

unsafe def reverse (n : USize) (p q count : ByteArray) (sign sum best flips : Int32) (i j : USize) : Int32 × Int32 :=
  if i < j then
    let (x, y) := (q.at i, q.at j)
    reverse n p ((q.put i y).put j x) count sign sum best flips (i + 1) (j - 1)
  else turn n p q count sign sum best (flips + 1)

unsafe def turn (n : USize) (p q count : ByteArray) (sign sum best flips : Int32) : Int32 × Int32 :=
  let k := (q.at 0).toUSize
  if k == 0 then advance n p q count (-sign) (sum + sign * flips) (max best flips) 1
  else reverse n p q count sign sum best flips 0 k

unsafe def advance (n : USize) (p q count : ByteArray) (sign sum best : Int32) (r : USize) : Int32 × Int32 :=
  if r == n then (sum, best) else rotate n p q count sign sum best r (p.at 0) 0

unsafe def rotate (n : USize) (p q count : ByteArray) (sign sum best : Int32) (r : USize) (first : UInt8)
    (i : USize) : Int32 × Int32 :=
  if i < r then rotate n (p.put i (p.at (i + 1))) q count sign sum best r first (i + 1)
  else
    let p := p.put r first
    let done := count.at r + 1
    if done.toUSize ≤ r then copy n p q (count.put r done) sign sum best 0
    else advance n p q (count.put r 0) sign sum best (r + 1)
end

unsafe def main (args : List String) : IO Unit := do
  let n := args[0]!.toNat!
  let bytes (f : Nat → Nat) := ByteArray.mk ((Array.range n).map (f · |>.toUInt8))
  IO.println (copy n.toUSize (bytes id) (bytes (· + 1)) (bytes fun _ => 0) 1 0 0 0)
