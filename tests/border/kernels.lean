-- A library with each kind of parameter and result.
import Parallel

initialize calls : IO.Ref UInt64 ← IO.mkRef 0

partial def fib (n : Nat) : Nat :=
  if n < 2 then n
  else
    let left := Task.spawn fun _ => fib (n - 1)
    let right := fib (n - 2)
    left.get + right

@[export fibonacci] def fibonacci (n : UInt32) : UInt64 := (fib n.toNat).toUInt64
@[export squares] def squares (xs : FloatArray) : FloatArray := ⟨Parallel.map (fun x => x * x) xs.data⟩
@[export shout] def shout (text : String) (twice : Bool) : String :=
  text.toUpper ++ if twice then "!!" else "!"
@[export reversed] def reversed (bytes : ByteArray) : ByteArray := ⟨bytes.data.reverse⟩
@[export count_true] def countTrue (flags : Array Bool) : UInt32 := (flags.count true).toUInt32
@[export count_call] def countCall : BaseIO UInt64 := calls.modifyGet fun n => (n + 1, n + 1)

@[export parse_all] def parseAll (text : String) : IO (Array Int32) := do
  let tasks ← (text.splitOn ",").toArray.mapM fun word => IO.asTask do
    let some number := word.toInt? | throw (IO.userError s!"'{word}' is no number")
    return number.toInt32
  tasks.mapM (IO.ofExcept ·.get)

@[noinline] def sumTo : Nat → List Nat → Nat
  | 0, seen => seen.length
  | n + 1, seen => (sumTo n seen + n) % 1000003

/-- Far deeper than a thread's own stack. -/
@[export deep] def deep (n : UInt32) : UInt32 := (sumTo n.toNat []).toUInt32
