-- Solves a sudoku by backtracking, always trying the cell with the fewest candidates.

abbrev Board := Array Nat

def Board.parse (text : String) : Except String Board := do
  let cells := text.toList.filter (!·.isWhitespace)
  unless cells.length == 81 do
    throw s!"expected 81 cells, found {cells.length}"
  cells.toArray.mapM fun
    | '.' => pure 0
    | c => if c.isDigit then pure (c.toNat - '0'.toNat) else throw s!"bad cell {repr c}"

def peers : Array (List Nat) := Array.ofFn (n := 81) fun i =>
  let (row, col) := (i.val / 9, i.val % 9)
  (List.range 81).filter fun j =>
    j != i && (j / 9 == row || j % 9 == col || (j / 27 == row / 3 && j % 9 / 3 == col / 3))

def candidates (board : Board) (cell : Nat) : List Nat :=
  let used : UInt16 := peers[cell]!.foldl (fun mask j => mask ||| (1 : UInt16) <<< board[j]!.toUInt16) 0
  (List.range' 1 9).filter fun d => used &&& ((1 : UInt16) <<< d.toUInt16) == 0

partial def solve (board : Board) : StateM Nat (Option Board) := do
  modify (· + 1)
  let mut best : Option (Nat × List Nat) := none
  for h : cell in [:board.size] do
    if board[cell] != 0 then continue
    let options := candidates board cell
    if best.all (options.length < ·.2.length) then
      best := some (cell, options)
  let some (cell, options) := best | return board
  for digit in options do
    if let some solved ← solve (board.set! cell digit) then
      return solved
  return none

def render (board : Board) : String :=
  "\n".intercalate <| (List.range 9).map fun row =>
    " ".intercalate <| board[9 * row : 9 * row + 9].toList.map toString

def puzzles := [
  "53..7.... 6..195... .98....6. 8...6...3 4..8.3..1 7...2...6 .6....28. ...419..5 ....8..79",
  "8........ ..36..... .7..9.2.. .5...7... ....457.. ...1...3. ..1....68 ..85...1. .9....4..",
  "12345"]

def main : IO Unit := do
  for puzzle in puzzles do
    match Board.parse puzzle with
    | .error message => IO.println s!"invalid: {message}"
    | .ok board =>
      let (result, steps) := (solve board).run 0
      IO.println (result.map render |>.getD "no solution")
      IO.println s!"{steps} steps"
