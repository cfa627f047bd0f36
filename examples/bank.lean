-- A ledger written against monad classes, and run in two different monads.

structure Account where
  owner : String
  balance : Int := 0
  overdraft : Nat := 0
  deriving Repr

inductive Command
  | «open» (owner : String) (overdraft : Nat := 0)
  | deposit (owner : String) (amount : Nat)
  | transfer (source target : String) (amount : Nat)
  deriving Repr

inductive Refusal
  | unknown (owner : String)
  | duplicate (owner : String)
  | insufficient (owner : String) (short : Nat)
  deriving Repr

class MonadJournal (m : Type → Type) where
  record : String → m Unit
  warn (text : String) : m Unit := record s!"warning: {text}"

export MonadJournal (record warn)

instance [MonadLift m n] [MonadJournal m] : MonadJournal n where
  record text := monadLift (record text : m Unit)

instance : MonadJournal IO where
  record := IO.println

instance : MonadJournal (StateM (Array String)) where
  record text := modify (·.push text)

section
variable [Monad m] [MonadStateOf (Array Account) m] [MonadExcept Refusal m] [MonadJournal m]

def adjust (owner : String) (change : Int) : m Unit := do
  let accounts ← getThe (Array Account)
  let some index := accounts.findFinIdx? (·.owner == owner) | throw (.unknown owner)
  let account := accounts[index]
  let balance := account.balance + change
  if balance + account.overdraft < 0 then
    throw (.insufficient owner (balance + account.overdraft).natAbs)
  if balance < 0 then warn s!"{owner} is overdrawn"
  set (accounts.set index { account with balance })

def execute : Command → m Unit
  | .open owner overdraft => do
    if (← getThe (Array Account)).any (·.owner = owner) then throw (.duplicate owner)
    modifyThe (Array Account) (·.push { owner, overdraft })
  | .deposit owner amount => adjust owner amount
  | .transfer source target amount => do
    adjust source (-amount)
    adjust target amount

/-- Runs each command as a transaction, and counts those that fail. -/
def executeAll (commands : List Command) : m Nat := do
  let mut failures := 0
  for command in commands do
    let before ← getThe (Array Account)
    try execute command
    catch refusal =>
      set before
      failures := failures + 1
      record s!"{repr command}: {repr refusal}"
      if failures ≥ 3 then
        warn "too many failures"
        break
  return failures
end

abbrev Bank (m) := ExceptT Refusal (StateT (Array Account) m)

def script : List Command :=
  [ .open "ada", .open "bob" (overdraft := 50), .deposit "ada" 100
  , .transfer "bob" "ada" 30, .transfer "ada" "eve" 10, .open "ada"
  , .transfer "bob" "ada" 30, .deposit "bob" 1000 ]

def main : IO Unit := do
  let (result, accounts) ← (executeAll script : Bank IO _).run.run #[]
  IO.println s!"{repr result}\n{repr accounts}"
  let (_, journal) := (executeAll (script.take 5) : Bank (StateM (Array String)) _) |>.run |>.run #[] |>.run #[]
  journal.forM fun line => IO.println s!"> {line}"
