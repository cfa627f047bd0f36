-- A small imperative language: tokenizer, recursive-descent parser and evaluator.
import Std.Data.HashMap
open Std

inductive Token where
  | num (n : Int)
  | word (s : String)
  | sym (s : String)
  deriving Repr, BEq, Inhabited

partial def tokenize : List Char → Except String (List Token)
  | [] => .ok []
  | '<' :: '=' :: rest => (.sym "<=" :: ·) <$> tokenize rest
  | '=' :: '=' :: rest => (.sym "==" :: ·) <$> tokenize rest
  | cs@(c :: rest) => do
    if c.isWhitespace then tokenize rest
    else if c.isDigit then
      let (digits, rest) := cs.span Char.isDigit
      return .num (String.ofList digits).toNat! :: (← tokenize rest)
    else if c.isAlpha then
      let (letters, rest) := cs.span Char.isAlphanum
      return .word (String.ofList letters) :: (← tokenize rest)
    else if "+-*/%<=(){};,".contains c then
      return .sym c.toString :: (← tokenize rest)
    else throw s!"unexpected character '{c}'"

inductive Expr where
  | lit (n : Int)
  | var (name : String)
  | bin (op : String) (lhs rhs : Expr)
  | call (name : String) (args : List Expr)
  deriving Repr, Inhabited

inductive Stmt where
  | assign (name : String) (value : Expr)
  | print (value : Expr)
  | ret (value : Expr)
  | branch (test : Expr) (yes no : Array Stmt)
  | loop (test : Expr) (body : Array Stmt)
  | define (name : String) (params : List String) (body : Array Stmt)
  deriving Inhabited

abbrev Parser := StateT (List Token) (Except String)

namespace Parser

def peek : Parser (Option Token) := List.head? <$> get

def next : Parser Token := do
  let t :: ts ← get | throw "unexpected end of input"
  set ts
  pure t

def accept (t : Token) : Parser Bool := do
  if (← peek) == some t then next *> pure true else pure false

def expect (s : String) : Parser Unit := do
  unless ← accept (.sym s) do throw s!"expected {s}, found {repr (← peek)}"

def name : Parser String := do
  match ← next with
  | .word w => return w
  | t => throw s!"expected a name, found {repr t}"

def listOf (item : Parser α) : Parser (List α) := do
  let mut items := #[]
  while !(← accept (.sym ")")) do
    if !items.isEmpty then expect ","
    items := items.push (← item)
  return items.toList

def levels := [["<", "<=", "=="], ["+", "-"], ["*", "/", "%"]]

mutual
partial def atom : Parser Expr := do
  match ← next with
  | .num n => return .lit n
  | .word w => if ← accept (.sym "(") then .call w <$> listOf (expr levels) else return .var w
  | .sym "(" => expr levels <* expect ")"
  | .sym "-" => return .bin "-" (.lit 0) (← atom)
  | .sym s => throw s!"unexpected {s}"

partial def expr : List (List String) → Parser Expr
  | [] => atom
  | ops :: tighter => do
    let mut lhs ← expr tighter
    repeat
      let some (.sym op) ← peek | break
      if op ∉ ops then break
      discard next
      lhs := .bin op lhs (← expr tighter)
    return lhs
end

partial def block : Parser (Array Stmt) := do
  expect "{"
  let mut body := #[]
  while !(← accept (.sym "}")) do
    body := body.push (← stmt)
  return body
where
  stmt : Parser Stmt := do
    match ← name with
    | "print" => .print <$> expr levels <* expect ";"
    | "return" => .ret <$> expr levels <* expect ";"
    | "while" => .loop <$> expr levels <*> block
    | "fn" => return .define (← name) (← expect "(" *> listOf name) (← block)
    | "if" =>
      let test ← expr levels
      let yes ← block
      let no ← if ← accept (.word "else") then block else pure #[]
      return .branch test yes no
    | target => expect "=" *> .assign target <$> expr levels <* expect ";"

end Parser

structure Machine where
  vars : HashMap String Int := {}
  funs : HashMap String (List String × Array Stmt) := {}

inductive Signal
  | returned (value : Int)
  | failed (message : String)

abbrev Eval := ExceptT Signal (StateRefT Machine IO)

def fail (message : String) : Eval α := throw (.failed message)

mutual
partial def eval : Expr → Eval Int
  | .lit n => pure n
  | .var x => do (← get).vars[x]?.getDM (fail s!"unbound variable {x}")
  | .bin op l r => do
    let a ← eval l
    let b ← eval r
    match op with
    | "+" => pure (a + b)
    | "-" => pure (a - b)
    | "*" => pure (a * b)
    | "/" | "%" => if b = 0 then fail "division by zero" else pure (if op == "/" then a / b else a % b)
    | "<" => pure (if a < b then 1 else 0)
    | "<=" => pure (if a ≤ b then 1 else 0)
    | _ => pure (a == b).toNat
  | .call f args => do
    let some (params, body) := (← get).funs[f]? | fail s!"unknown function {f}"
    let values ← args.mapM eval
    let saved ← modifyGet fun m => (m.vars, { m with vars := .ofList (params.zip values) })
    try
      body.forM exec
      return 0
    catch
      | .returned v => return v
      | other => throw other
    finally
      modify ({ · with vars := saved })

partial def exec : Stmt → Eval Unit
  | .assign x e => do
    let v ← eval e
    modify fun m => { m with vars := m.vars.insert x v }
  | .print e => eval e >>= (IO.println ·)
  | .ret e => do throw (.returned (← eval e))
  | .branch c yes no => do (if (← eval c) != 0 then yes else no).forM exec
  | .loop c body => do
    while (← eval c) != 0 do
      for s in body do exec s
  | .define f params body => modify fun m => { m with funs := m.funs.insert f (params, body) }
end

def runProgram (source : String) : IO Unit := do
  match tokenize ("{" ++ source ++ "}").toList >>= Parser.block.run' with
  | .error e => IO.println s!"syntax error: {e}"
  | .ok program =>
    if let .error (.failed message) ← (program.forM exec).run.run' {} then
      IO.println s!"runtime error: {message}"

def main : IO Unit := do
  runProgram "fn fib(n) { if n < 2 { return n; } return fib(n - 1) + fib(n - 2); } print fib(20);"
  runProgram "fn gcd(a, b) { while 0 < b { t = b; b = a % b; a = t; } return a; } print gcd(1071, 462);"
  runProgram "n = 1; f = 1; while n <= 25 { f = f * n; n = n + 1; } print f; print -f / 0;"
  runProgram "x = (1 + ;"
  runProgram "print y 2;"
