-- Strings, slices, positions, paths and the layout of documents.
open Std (Format)

def pieces (parts : List String.Slice) : String := reprStr (parts.map (·.copy))

def searches (s pat : String) : IO Unit := do
  IO.println s!"{pieces (s.split pat).toList} {pieces (s.splitInclusive pat).toList} {repr (s.splitOn pat)} {repr (s.replace pat "<>")}"
  IO.println s!"{s.contains pat} {s.startsWith pat} {s.endsWith pat} {(s.find pat).offset} {(s.find? pat).isSome}"
  IO.println (pieces [s.dropPrefix pat, s.dropSuffix pat, s.dropWhile pat, s.takeEndWhile pat])

def strings (s : String) : IO Unit := do
  IO.println s!"{repr s} {s.length} {hash s} {s.front} {s.back} {s.front?} {s.capitalize} {s.toUpper} {some s}"
  IO.println (pieces [s.take 2, s.drop 2, s.takeEnd 2, s.dropEnd 2, s.trimAscii, s.takeWhile (· ≠ 'a'), s.dropEndWhile 'a'])
  IO.println s!"{pieces s.lines.toList} {pieces (s.split Char.isWhitespace).toList} {repr (s.splitToList (· == 'a'))}"
  IO.println s!"{pieces (s.toSlice.revSplit 'a').toList} {s.revChars.toList} {(s.revFind? 'a').map (·.offset)} {s.all Char.isAlpha}"
  IO.println s!"{(s.drop 1).utf8ByteSize} {s.drop 1 == s.dropEnd 1} {hash (s.drop 1)} {((s.drop 1).find 'a').offset} {"x" ++ s.drop 1}"
  IO.println s!"{s.startPos.get?} {(s.startPos.nextn 2).offset} {(s.endPos.prevn 1).offset} {s.sliceFrom (s.find ' ')}"
  for pat in ["", "a", "aa", "é→"] do searches s pat

def positions (s : String) : IO Unit := do
  for i in [0:s.utf8ByteSize + 3] do
    let p : String.Pos.Raw := ⟨i⟩
    IO.println s!"{p.get s} {p.get? s} {p.next s} {p.prev s} {p.isValid s} {p.set s 'ß'} [{p.extract s ⟨4⟩}] [{p.extract s ⟨3⟩}]"

def paths : IO Unit := do
  for text in ["", "/", "a", "/a", "a/", "a/b.c.d", "a/.b", "a/..", "./a.", "a//b", "//", "//a"] do
    let p : System.FilePath := text
    IO.println s!"{repr p} {p.parent} {p.fileName} {p.fileStem} {p.extension} {p.withExtension "x"} {p.withExtension ""}"
    IO.println s!"  {p.addExtension "x"} {p.withFileName "n"} {p / "q"} {"r" / p} {p.components} {p.normalize} {hash p}"

/-- A pseudo-random document and the next seed. -/
def document : Nat → Nat → Format × Nat
  | 0, seed =>
    let leaves : Array Format := #[.line, "word", .line, "ab", .line, "longer-word", "x", .line, "p\nq", .nil, "é"]
    (leaves[seed / 16 % leaves.size]!, (seed * 1103515245 + 12345) % 2147483648)
  | depth + 1, seed =>
    let (a, next) := document depth ((seed * 1103515245 + 12345) % 2147483648)
    let (b, next) := document depth next
    (match seed / 16 % 7 with
      | 0 | 1 => .group (a ++ .line ++ b)
      | 2 => .fill (a ++ .line ++ b)
      | 3 => .nest 2 (a ++ b)
      | 4 => .bracket "[" (a ++ b) "]"
      | 5 => .nest 3 (a ++ .align (seed / 128 % 2 == 0) ++ b)
      | _ => a ++ b, next)

def documents : IO Unit := do
  for seed in [0:150] do
    IO.println (((document (2 + seed % 3) (seed * 7919)).1.pretty (8 + seed % 30)).replace "\n" "|")
  IO.println f!"{[1, 2]} {some 3} {(1, "a")} {#['x']} {Format.joinSep [1, 2] ", "} {Format.prefixJoin "-" [1, 2]}"
  IO.println s!"{repr (some Ordering.lt)} {repr (some (some "a"))} {repr ((1, 2), 3, [()])} {repr (some (Sum.inl 1 : Nat ⊕ Nat))}"

def main : IO Unit := do
  for s in ["", "a", "aaaaa", " é→a b\r\n\nc\r", "banana bandana\n"] do strings s
  positions "aé→z"
  for s in ["", "0", "-0", "1_0", "_1", "1_", "--1", "-", "1 ", "٣", "18446744073709551616", "-4611686018427387905"] do
    IO.println s!"{s.toNat?} {s.toInt?} {s.isNat} {s.isInt}"
  for c in ['\x00', '\t', '\'', '"', '\\', 'f', 'G', '\x7f', 'é', '😀'] do
    IO.println s!"{repr c} {repr c.toString} {c.isHexDigit} {c.utf8Size} {c.toUInt8} {hash c} {repr c.succ?}"
  paths
  documents
