-- Writes a CSV file, reads it back, validates every row and prints a table.
import Std.Data.TreeMap
open System

inductive Validated (ε α : Type) where
  | ok (value : α)
  | errors (all : Array ε)

instance : Applicative (Validated ε) where
  pure := .ok
  seq f x := match f, x () with
    | .ok f, .ok x => .ok (f x)
    | .errors a, .errors b => .errors (a ++ b)
    | .errors e, _ | _, .errors e => .errors e

class FromField (α : Type) where
  kind : String
  parse : String → Option α

instance : FromField Nat := ⟨"a number", String.toNat?⟩
instance : FromField String := ⟨"a name", fun s => guard (!s.isEmpty) *> pure s⟩
instance [FromField α] : FromField (Option α) where
  kind := FromField.kind α ++ " or nothing"
  parse | "" => some none | s => some <$> FromField.parse s

def field [inst : FromField α] (cells : List String) (i : Nat) : Validated String α :=
  match cells[i]? >>= inst.parse with
  | some value => pure value
  | none => .errors #[s!"column {i + 1} must be {inst.kind}"]

structure Sale where
  region : String
  item : String
  cents : Nat
  discount : Option Nat

def Sale.ofRow (cells : List String) : Validated String Sale :=
  Sale.mk <$> field cells 0 <*> field cells 1 <*> field cells 2 <*> field cells 3

def Sale.net (s : Sale) := s.cents * (100 - s.discount.getD 0) / 100

def String.padLeft (s : String) (width : Nat) (fill := ' ') := String.ofList (s.toList.leftpad width fill)

def money (cents : Nat) := s!"{cents / 100}.{(toString (cents % 100)).padLeft 2 '0'}"

def main : IO Unit := IO.FS.withTempDir fun dir => do
  let path : FilePath := dir / "sales" |>.addExtension "csv"
  IO.FS.withFile path .write fun out => do
    for line in ["region,item,cents,discount", "north, beans, 1250,", "south,rice,900,10", "north,lentils,405,20",
                 ",peas,cheap,", "# a comment", "east,beans,100000,5"] do
      out.putStrLn line
  let mut byRegion : Std.TreeMap String (Array Sale) := {}
  for (line, number) in (← IO.FS.lines path).zipIdx[1:] do
    if line.startsWith "#" then continue
    match Sale.ofRow (line.splitOn "," |>.map (·.trimAscii.copy)) with
    | .ok sale => byRegion := byRegion.insert sale.region ((byRegion.getD sale.region #[]).push sale)
    | .errors all => IO.println s!"{path.fileName.get!}:{number + 1}: {"; ".intercalate all.toList}"
  let stdout ← IO.getStdout
  for (region, sales) in byRegion do
    let total := sales.map Sale.net |>.sum
    stdout.putStrLn s!"{region.toUpper.padLeft 6} {(money total).padLeft 8} {sales.map (·.item)}"
  stdout.flush
