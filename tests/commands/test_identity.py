"""A pure task gets a record of its own just when unsafe code in it may ask who it is."""

from harness import CommandTest

CALL = "keep_tasks_apart"
ORDINARY = """
    import Std.Sync
    initialize first : UInt64 ← IO.getTID
    initialize table : IO.Ref Nat ← IO.mkRef 0

    @[noinline] def twice (log : String → IO Unit) (act : BaseIO Bool) : IO Unit := do
      log (toString (← act))
      log (toString (← act))

    @[noinline] def count (n : Nat) : Nat := runST fun σ => do
      let sum : ST.Ref σ Nat ← ST.mkRef 0
      for i in [0:n] do sum.modify (· + i)
      sum.get

    def main (args : List String) : IO Unit := do
      let mutex ← Std.RecursiveMutex.new 0
      let promise : IO.Promise Nat ← IO.Promise.new
      let sum := Task.spawn fun _ => count args.length + first.toNat
      let action := Task.spawn fun _ => [IO.checkCanceled, pure args.isEmpty]
      let task ← IO.asTask do
        for act in action.get do
          twice (fun line => mutex.atomically (IO.println line)) act
          twice IO.println act
        promise.resolve (← IO.rand 0 (← table.get))
      IO.println (promise.result!.get + sum.get)
      IO.ofExcept task.get
"""


class Identity(CommandTest):
    def generated(self, text: str) -> str:
        return self.beans("emit", "--stage=cpp", self.write("program.lean", text)).stdout

    def test_ordinary_programs_pay_nothing(self) -> None:
        self.assertNotIn(CALL, self.generated(ORDINARY))

    def test_every_way_from_a_pure_task_is_found(self) -> None:
        # Each action uses `n`: a closed one is a constant, which no task computes.
        bodies = ["unsafeBaseIO do return (← IO.getTID).toNat + n",
                  "unsafeBaseIO do return (← IO.checkCanceled).toNat + n",
                  "(unsafeBaseIO actions[n]!).toNat", "(thunks n)[n]!.get"]
        uses = ["IO.println task.get", "IO.cancel task; IO.println task.get"]  # a fork, and a task
        for body, use in ((body, use) for body in bodies for use in uses):
            with self.subTest(body=body, use=use):
                self.assertIn(CALL, self.generated(f"""
                    @[noinline] def actions : Array (BaseIO UInt64) := #[IO.getTID, pure 0]
                    @[noinline] unsafe def thunks (n : Nat) : Array (Thunk Nat) :=
                      #[Thunk.mk fun _ => unsafeBaseIO do return (← IO.getTID).toNat + n]
                    unsafe def main (args : List String) : IO Unit := do
                      let n := args.length
                      let task := Task.spawn fun _ => {body}
                      IO.println n
                      {use}
                """))
