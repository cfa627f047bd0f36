-- Perfect play at tic-tac-toe, by a negamax search that works for any game.

class Game (σ : Type) (μ : outParam Type) where
  moves : σ → List μ
  play : σ → μ → σ
  /-- The value of a finished game to the player whose turn it is. -/
  outcome? : σ → Option Int

def negamax [Game σ μ] (state : σ) (α β : Int) (visited : ST.Ref ω Nat) : (depth : Nat) → ST ω (Int × Option μ)
  | 0 => pure (0, none)
  | depth + 1 => do
    visited.modify (· + 1)
    if let some value := Game.outcome? state then return (value * (depth + 1), none)
    let mut best := (α, none)
    for move in Game.moves state do
      let (reply, _) ← negamax (Game.play state move) (-β) (-best.1) visited depth
      if -reply > best.fst then best := (-reply, some move)
      if best.1 ≥ β then break
    return best

def search [Game σ μ] (state : σ) : Option μ × Nat := runST fun _ => do
  let visited ← ST.mkRef 0
  let (_, move) ← negamax state (-100) 100 visited 10
  return (move, ← visited.get)

inductive Player | x | o deriving BEq, Inhabited

def Player.other : Player → Player | x => o | o => x

structure Board where
  cell : Fin 3 → Fin 3 → Option Player := fun _ _ => none
  turn := Player.x

def squares : List (Fin 3 × Fin 3) := (List.finRange 3).flatMap fun r => List.ofFn (r, ·)

def Board.won (b : Board) (p : Player) : Bool :=
  (∃ r, ∀ c, b.cell r c == p) || (∃ c, ∀ r, b.cell r c == p) ||
  (∀ i, b.cell i i == p) || (∀ i, b.cell i i.rev == p)

instance : Game Board (Fin 3 × Fin 3) where
  moves b := squares.filter fun (r, c) => (b.cell r c).isNone
  play b move := { cell := fun r c => if (r, c) = move then b.turn else b.cell r c, turn := b.turn.other }
  outcome? b :=
    if b.won b.turn.other then some (-1)
    else if squares.all (b.cell.uncurry · |>.isSome) then some 0
    else none

instance : ToString Board where
  toString b := String.intercalate "/" <| List.ofFn fun r => String.ofList <| List.ofFn fun c =>
    match b.cell r c with | some .x => 'X' | some .o => 'O' | none => '.'

def main : IO Unit := do
  for opening in [[], [((1, 1) : Fin 3 × Fin 3), (0, 1)]] do
    let mut board : Board := opening.foldl Game.play {}
    while let (some move, visited) := search board do
      board := Game.play board move
      IO.println s!"{move} after {visited} positions: {board}"
    IO.println (if board.won .x then "X wins" else if board.won .o then "O wins" else "a draw")
