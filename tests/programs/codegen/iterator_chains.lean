import Std.Data.Iterators
/-! Chains of iterators run as one loop, and still ask for no element too many. -/

def main (args : List String) : IO Unit := do
  let n := 10 + args.length
  let odd := (0...n).iter.map (· * 3) |>.filter (· % 2 == 1)
  IO.println (odd.toList, odd.fold (· + ·) 0, (odd.take 0).toList, (odd.take 2).toList, (odd.take 99).toList)
  IO.println ((odd.takeWhile (· < 16)).toArray, (odd.drop 2).toList, (odd.zip (Array.range n).iter).toList)
  let pairs := (Array.range (n / 2)).iter.flatMap fun i => ((List.range i).map (i, ·)).iter
  IO.println (pairs.toList, (pairs.take 4).toList, pairs.find? (·.2 == 2), pairs.any (·.1 > 9))
  IO.println (((pairs.drop 2).map (·.1)).toList, (pairs.takeWhile (·.1 < 3)).length)
  for (i, j) in pairs.filter (·.1 != 2) do
    if j == 2 then break
    IO.print s!"{i}{j} "
  IO.println ((Std.Iter.repeat (· * 2) 1).filter (· > n) |>.take 3).toList
