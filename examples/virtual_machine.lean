-- Compiles arithmetic to bytes and runs them on a stack machine.

inductive Expr (α : Type) : Type where
  | const : α → Expr α
  | input : Expr α
  | add : Expr α → Expr α → Expr α
  | mul : Expr α → Expr α → Expr α
  | ifNeg : Expr α → Expr α → Expr α → Expr α

instance [OfNat α n] : OfNat (Expr α) n := ⟨.const (OfNat.ofNat n)⟩
instance : Add (Expr α) := ⟨.add⟩
instance : Mul (Expr α) := ⟨.mul⟩
instance : Neg (Expr Int32) := ⟨(.const (-1) * ·)⟩

inductive Op | push | input | add | mul | jumpIfNeg | jump
  deriving DecidableEq, Repr

def Op.byte (op : Op) : UInt8 := op.ctorIdx.toUInt8

def encode (n : Int32) : ByteArray :=
  ⟨#[(0 : UInt32), 8, 16, 24].map fun shift => (n.toUInt32 >>> shift).toUInt8⟩

def decodeAt (code : ByteArray) (offset : Nat) : Int32 :=
  UInt32.toInt32 <| 4 |>.fold (init := 0) fun i _ n => n ||| code[offset + i]!.toUInt32 <<< (8 * i).toUInt32

def compile : Expr Int32 → ByteArray
  | .const n => op .push ++ encode n
  | .input => op .input
  | .add a b => compile a ++ compile b ++ op .add
  | .mul a b => compile a ++ compile b ++ op .mul
  | .ifNeg test yes no =>
    let yes := compile yes
    let no := compile no ++ op .jump ++ encode (.ofNat yes.size)
    compile test ++ op .jumpIfNeg ++ encode (.ofNat no.size) ++ no ++ yes
where op (o : Op) := ByteArray.empty.push o.byte

structure State where
  pc : Nat := 0
  stack : List Int32 := []
  steps := 0

abbrev VM := ReaderT (ByteArray × Int32) (StateT State (OptionT Id))

def push (n : Int32) : VM Unit := modify fun s => { s with stack := n :: s.stack }

def pop : VM Int32 := do
  let s ← get
  match s.stack with
  | [] => failure
  | top :: stack => set { s with stack } *> pure top

def skip (n : Nat) : VM Nat := (·.pc) <$> getModify fun s => { s with pc := s.pc + n }

def operand : VM Int32 := return decodeAt (← read).1 (← skip 4)

partial def run : VM Int32 := do
  let (code, input) ← read
  let some byte := code[← skip 1]? | pop
  modify fun s => { s with steps := s.steps.succ }
  match Op.ofNat byte.toNat with
  | .push => operand >>= push
  | .input => push input
  | .add => push ((← pop) + (← pop))
  | .mul => push ((← pop) * (← pop))
  | .jump => discard <| skip (← operand).toNatClampNeg
  | .jumpIfNeg =>
    let distance ← operand
    if (← pop) < 0 then _ ← skip distance.toInt.toNat
  run

def main : IO Unit := do
  let x : Expr Int32 := .input
  let code := compile (.ifNeg x (-x) (x * x) * 1000 + 7)
  IO.println s!"{code.size} bytes: {code.toList.take 12}..."
  for input in ([-5, 12, 100000] : List Int32) do
    if let some (value, { steps, .. }) := (run.run (code, input) |>.run {}).run then
      IO.println s!"f({input}) = {value} in {steps} steps"
  IO.println ((run (code.extract 1 6, 0) {}).run.isNone)
