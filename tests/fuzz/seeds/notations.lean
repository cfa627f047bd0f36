namespace N
infixl:65 " +++ " => fun a b => (b, a)
open Nat in
def t := let (a, b) := zero +++ "s"; if h : b = zero then a else s!"{b}"
end N
def main := IO.print N.t
