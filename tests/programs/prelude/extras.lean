-- Rationals, bit vectors, substrings and parser combinators.
import Std.Internal.Parsec
open Std.Internal.Parsec Std.Internal.Parsec.String

def rationals : IO Unit := do
  let values : List Rat := [0, -2, 1 / 3, -3.5]
  for a in values do
    IO.println s!"{repr a} {a.floor} {a.ceil} {a⁻¹} {a ^ 2} {a ^ (-3 : Int)} {hash a} {a.num} {a.den}"
    for b in values do IO.println s!"{a + b} {a - b} {a * b} {a / b} {max a b} {a == b}"

def bits : IO Unit := do
  let values : List (BitVec 6) := [0, 5#6, 32, 63]
  for x in values do
    IO.println s!"{x} {x.toInt} {-x} {~~~x} {x ^ 3} {x.rotateLeft 2} {x.rotateRight 7} {x.sshiftRight 1} {x <<< 2} {x[2]}"
    IO.println s!"{x.signExtend 70} {hash (x.signExtend 70)} {x ++ 1#2} {x.extractLsb 4 2} {x.reverse} {x.clz} {x.ctz} {x.cpop}"
    for y in values do IO.println s!"{x + y} {x - y} {x * y} {x / y} {x % y} {x.sdiv y} {x.srem y} {x.smod y} {x.slt y}"
  IO.println s!"{(-2 : Int8).toBitVec} {UInt16.ofBitVec 300}"

partial def expression : Parser Nat := do
  let term : Parser Nat := ws *> (digits <|> (skipChar '(' *> expression <* skipString ")")) <* ws
  let first ← term
  return (← many (skipChar '+' *> term)).foldl (· + ·) first

def parsers : IO Unit := do
  for input in ["1 + (20+300)", "", "1 +", "(1", "1 é", "x"] do
    IO.println ((expression <* eof).run input)
  let word : Parser String := attempt (pstring "le" <* notFollowedBy asciiLetter) <|> many1Chars asciiLetter <|> take 2
  IO.println (["le ", "let", "1é3", "1"].map word.run)

def main : IO Unit := do
  rationals
  bits
  parsers
  let part := ("  aé,b,, ".toRawSubstring.drop 1).trim
  IO.println s!"{repr part} {part.splitOn ","} {part.bsize} {part.next ⟨1⟩} {part.extract ⟨1⟩ ⟨4⟩} {part.dropRightWhile (· == ',')}"
