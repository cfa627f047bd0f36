import Lean
/-! The part of the `Lean` library that programs use: its containers, and JSON. -/
open Lean

def containers : IO Unit := do
  let m : RBMap Nat String compare := RBMap.ofList [(2, "b"), (1, "a"), (2, "c")]
  let n := (RBMap.fromList [(2, "b"), (5, "e"), (2, "c")] compare).insert 3 "d" |>.erase 5
  IO.println (m.toList, n.toArray, m.find? 1, m.findD 9 "-", n.find! 3, m.size, m.contains 2, n.min, n.max!)
  IO.println (repr m, (n.lowerBound 9).map (·.2), (n.findCore? 2).map (·.1), n.revFold (fun s _ v => s ++ v) "")
  IO.println ((m.mergeBy (fun _ a b => a ++ b) n).toList, (m.intersectBy (fun k a b => (k, a, b)) n).toList)
  IO.println ((m.filter fun k _ => k > 1).isSingleton, m.all (fun k _ => k > 1), m.any fun _ v => v == "a")
  for (k, v) in n do IO.println s!"{k} {v}"
  let t : RBTree Nat compare := .fromList [3, 1, 2] compare
  let u : RBTree Nat compare := ({} : RBTree Nat compare).insert 2 |>.insert 7
  IO.println (repr t, t.size, t.min, t.max, (t.union u).toList, (t.diff u).toArray, t.subset u, t.seteq t, t.find? 2)
  for x in t.erase 2 do IO.println x
  let a : AssocList String Nat := (AssocList.empty.insert "a" 1 |>.insert "b" 2 |>.insert "a" 3).insertNew "b" 4
  IO.println (a.toList, a.find? "b", (a.erase "b").toList, (a.mapVal (· + 1)).foldl (fun s _ v => s + v) 0)
  IO.println (a.contains "c", a.all (fun _ v => v > 1), (a.mapKey String.length).findEntry? 1)
  IO.println (Format.joinSep [format 1, Format.text "x"] ", " : Format)

structure S where
  b : Nat
  a? : Option String
  c : Option Int := some 3
  d : Nat := 7
  deriving ToJson, FromJson, Repr

inductive I | x | y (n : Nat) (s : String) | z : Nat → I | w : Nat → Nat → I
  deriving ToJson, FromJson, Repr

def json : IO Unit := do
  for s in [
      "{\"b\":1,\"a\":[1.50,-2e3,1e-2, 0.0, -0.5, 12345678901234567890123.5, 1e-30, 0.000000001234,12e+1, 1.23456789012345],\"c\":{}, \"b\":[]}",
      "", "[1,", "[1 2]", "{1}", "{\"a\" 1}", "{\"a\":1 2}", "tru", "01", "1.",
      "1e", "-", "\"a", "\"\\q\"", "\"\\u00e9\\ud83d\\ude00\\ud83d\\n\\t\\r\\b\\f\\/\\u001f\\u007f\"",
      "x", " 1 x", "\"\n\"", "\"\\u12g\"", "[,]", "1.x", "-x"] do
    match Json.parse s with
    | .ok j => IO.println j; IO.println j.compress; IO.println (j.pretty 20)
    | .error e => IO.println s!"{s} => {e}"
  let j : Json := 1
  let n := Json.null
  IO.println (j.getStr?, j.getArr?, j.getBool?, n.getNat?, n.getInt?, n.getNum?, j.getObjVal? "a", (Json.mkObj []).getObjVal? "a", j.getArrVal? 0, (Json.arr #[]).getArrVal? 0, (j.getObj?).map (·.size))
  IO.println (toJson ((1, "a", 2.5, [1], some 1, (none : Option Nat), (), (3 : UInt64), 1e30, (0.0/0.0 : Float), 1.0/0.0, 1.0/3.0, -2.0)))
  IO.println (toJson [S.mk 1 none none 2, S.mk 1 "a" (some 1) 2]).compress
  IO.println (toJson [I.x, .y 1 "a", .z 1, .w 1 2]).compress
  for s in [
      "{\"b\":1}", "{\"b\":1,\"d\":2}", "{\"b\":\"x\"}", "3", "{\"b\":1,\"d\":2,\"a\":1}"] do
    IO.println (repr (Json.parse s >>= fromJson? (α := S)))
  for s in [
      "\"x\"", "\"q\"", "{\"y\":{\"n\":1}}", "{\"z\":1}","{\"w\":[1]}","{\"w\":1}",
      "3", "{\"x\":1}", "\"z\""] do
    IO.println (repr (Json.parse s >>= fromJson? (α := I)))
  IO.println (fromJson? j : Except String (List Nat))
  IO.println (fromJson? j : Except String (Nat × Nat))
  IO.println (fromJson? n : Except String Float)
  IO.println (repr (1.5 : JsonNumber), Json.num 1.0 == Json.num 1, (1.5 : JsonNumber).toFloat, repr (compare (1.0 : JsonNumber) 1), (1e3 : JsonNumber).mantissa)

def main : IO Unit := containers *> json
