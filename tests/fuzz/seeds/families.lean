inductive V : Nat → Type | n : V 0 | c : Bool → V k → V (k + 1)
mutual
def e : V k → Bool | .n => true | .c _ v => o v
def o : V k → Bool | .n => false | .c _ v => e v
end
theorem t : True := by simp
def main := IO.print (e (.c true .n))
