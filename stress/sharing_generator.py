"""Seeded, well-typed Lean programs that share values, capture them in closures and pass them through tasks.

Every program ends quickly: recursion is structural, values are capped in size, and a call is
allowed only where its estimated cost still fits.
"""

from dataclasses import dataclass, replace

from program_generator import REPEATS, Context, Generator

# The types, by the names under which the templates below ask for them.
TYPES = {
    "nat": "Nat", "bool": "Bool", "word": "UInt64", "text": "String", "list": "List Nat",
    "array": "Array Nat",
    "tree": "Tree", "shape": "Shape", "box": "Box", "forest": "Array Tree", "maybe": "Option Tree",
    "pair": "List Nat × Tree", "result": "Except String (Array Nat)", "fn": "Nat → Nat",
}
DATA = [name for name in TYPES if name != "fn"]

PREAMBLE = """set_option linter.unusedVariables false
inductive Tree | leaf | node (l : Tree) (x : Nat) (r : Tree)
inductive Shape
  | dot | line (a : UInt64) (rest : List Nat) | bent (rest : List Nat) (t : Tree)
  | wide (t : Tree) (on : Bool) (name : String) (n : Nat)
structure Box where (items : Array Nat) (name : String) (on : Bool) (shape : Shape)
def Tree.size : Tree → Nat | .leaf => 0 | .node l _ r => l.size + 1 + r.size
def Tree.text : Tree → String | .leaf => "." | .node l x r => s!"({l.text}{x}{r.text})"
def Tree.insert (k : Nat) : Tree → Tree
  | .leaf => .node .leaf k .leaf
  | .node l x r => if k < x then .node (l.insert k) x r else .node l x (r.insert k)
instance : Inhabited Tree := ⟨.leaf⟩
instance : ToString Tree := ⟨Tree.text⟩
instance : ToString Shape := ⟨fun
  | .dot => "dot" | .line a r => s!"line {a} {r}" | .bent r t => s!"bent {r} {t}"
  | .wide t o s n => s!"wide {t} {o} {s} {n}"⟩
instance : ToString Box := ⟨fun b => s!"{b.items} {b.name} {b.on} {b.shape}"⟩
def capList (xs : List Nat) := if xs.length > 12 then xs.take 4 else xs
def capArray (xs : Array α) := if xs.size > 12 then xs.extract 0 4 else xs
def capText (s : String) := if s.length > 30 then "long" else s
def capTree (t : Tree) := if t.size > 12 then Tree.leaf else t
@[noinline] def hidden (x : α) : α := x
@[noinline] def twice (f : α → α) (x : α) : α := f (f x)
"""

LEAVES = {
    "nat": ["0", "1", "7", "42", "9223372036854775807", "36893488147419103232"], "bool": ["true", "false"],
    "word": ["3", "18446744073709551615"], "text": ['""', '"ab"', '"λ"'], "list": ["[]", "[3, 1, 2]"],
    "array": ["#[]", "#[5, 6]"], "tree": [".leaf", "Tree.node .leaf 2 .leaf"], "shape": [".dot"],
    "box": ['⟨#[1], "b", true, .dot⟩'], "forest": ["#[]", "#[Tree.leaf]"], "maybe": ["none"],
    "pair": ["([], .leaf)"], "result": ['.error "e"', ".ok #[]"], "fn": ["id", "(· + 1)"],
}

# `T` is the type asked for, `U` any other.
TEMPLATES = {
    "nat": ["({nat} + {nat}) % 100000000000000000039", "{nat} * {nat} % 1009", "{nat} - {nat}",
            "{list}.length",
            "{array}.getD ({nat} % 4) 9", "{tree}.size", "{fn} {nat}", "{text}.length", "{word}.toNat",
            "{list}.foldl (fun $a $x => {nat:*a=nat,x=nat}) {nat}"],
    "bool": ["{nat} % 2 == 0", "decide ({nat} < {nat})", "{list}.isEmpty", "{bool} && {bool}", "{box}.on"],
    "word": ["{word} * (31 : UInt64) + {word}", "{nat}.toUInt64"],
    "text": ["capText ({text} ++ {text})", "capText ({text}.push 'x')", "toString {nat}", "{box}.name"],
    "list": ["capList ({nat} :: {list})", "capList ({list} ++ {list})", "{list}.reverse", "{list}.map {fn:*}",
             "{list}.filter (fun $x => {bool:*x=nat})", "{array}.toList", "{pair}.1", "{list}.drop 1"],
    "array": ["capArray ({array}.push {nat})", "{array}.setIfInBounds ({nat} % 3) {nat}",
              "{array}.map {fn:*}",
              "capArray ({array} ++ {array})", "{array}.pop", "{list}.toArray", "{box}.items",
              "{array}.swapIfInBounds 0 ({nat} % 3)"],
    "tree": ["capTree (.node {tree} {nat} {tree})", "capTree ({tree}.insert {nat})", "{pair}.2",
             "{forest}.getD ({nat} % 2) {tree}", "{maybe}.getD {tree}"],
    "shape": [".line {word} {list}", ".bent {list} {tree}", ".wide {tree} {bool} {text} {nat}",
              "{box}.shape"],
    "box": ["⟨{array}, {text}, {bool}, {shape}⟩", "{{ {box} with shape := {shape} }}",
            "let $b := {box}; {{ $b with items := capArray ($b.items.push {nat:b=box}) }}"],
    "forest": ["capArray ({forest}.push {tree})", "{forest}.modify ({nat} % 2) (fun $t => {tree:t=tree})",
               "{forest}.map (fun $t => {tree:*t=tree})",
               "let $g := {forest}; let $i := {nat} % 3; let $t := ($g.getD $i .leaf).insert {nat}; "
               "if {bool:g=forest} then $g.setIfInBounds $i (capTree $t) else {forest:g=forest,t=tree}",
               "({forest}.map fun $t => Task.spawn fun _ => {tree:*t=tree}).map Task.get"],
    "maybe": ["some {tree}", "{forest}[0]?", "{maybe}.bind (fun $t => {maybe:t=tree})"],
    "pair": ["({list}, {tree})"],
    "result": [".ok {array}", ".error {text}", "{result} >>= fun $a => {result:a=array}"],
    "fn": ["fun $x => {nat:*x=nat}", "{fn} ∘ {fn}", "Nat.add {nat}"],
}
GENERAL = [
    "let $a := {U}; {T:a=U}", "let $a := {U}; let $b := {T:a=U}; {T:a=U,b=T}", "if {bool} then {T} else {T}",
    "hidden {T}",
    "match {list} with | [] => {T} | $x :: $r => {T:x=nat,r=list}",
    "match {tree} with | .leaf => {T} | .node $l $x $r => {T:l=tree,x=nat,r=tree}",
    "match {tree} with | .node $w@(.node $l $x _) _ $r => {T:w=tree,l=tree,x=nat,r=tree} | $t => {T:t=tree}",
    "match {shape} with | .line $a $r => {T:a=word,r=list} | .bent $r $t => {T:r=list,t=tree} "
    "| $s => {T:s=shape}",
    "match {shape}, {maybe} with | .wide $t _ $s _, some $u => {T:t=tree,s=text,u=tree} | _, _ => {T}",
    "match {result} with | .ok $a => {T:a=array} | .error $e => {T:e=text}",
    "match {pair} with | ($a, $b) => {T:a=list,b=tree}",
    "let $t := Task.spawn fun _ => {U}; let $b := {T}; let $a := $t.get; {T:a=U,b=T}",
    "let $t := Task.spawn fun _ => {U}; let $u := Task.spawn fun _ => {T}; let $c := {T}; "
    "if {bool:c=T} then let $a := $t.get; let $b := $u.get; {T:a=U,b=T,c=T} "
    "else let $b := $u.get; let $a := hidden $t.get; {T:a=U,b=T}",
    "let $t := Task.spawn fun _ => {U}; if {bool} then {T} else ($t.map fun $a => {T:a=U}).get",
    "((Task.spawn fun _ => {U}).bind fun $a => Task.spawn fun _ => {T:a=U}).get",
    "let $h := Thunk.mk fun _ => {U}; let $t := Task.spawn fun _ => $h.get; let $a := $h.get; "
    "let $b := $t.get; {T:a=U,b=U}",
]
LOOPS = ["twice (fun $a => {T:*a=T}) {T}", "{array}.foldl (fun $a $x => {T:*a=T,x=nat}) {T}",
         "Id.run do {{ let mut $m := {T}; for $x in {list} do {{ $m := {T:*m=T,x=nat} }}; return $m }}"]

# Definitions: `$f` is the function itself, `$p` its second parameter.
RECURSIONS = {
    "list": ["\n  | [], $p => {T:p=U}"
             "\n  | $x :: $r, $p => let $a := $f $r {U:p=U,x=nat}; {T:p=U,x=nat,r=list,a=T}",
             "\n  | [], $p => {T:p=U}"
             "\n  | $x :: $r, $p => if {bool:x=nat,p=U} then $f $r {U:p=U,x=nat,r=list} "
             "else {T:p=U,r=list}"],
    "tree": ["\n  | .leaf, $p => {T:p=U}\n  | .node $l $x $r, $p => let $a := $f $l $p; "
             "let $b := $f $r {U:p=U,x=nat}; {T:a=T,b=T,x=nat,l=tree}",
             "\n  | .leaf, $p => {T:p=U}\n  | .node $l $x $r, $p => let $t := Task.spawn fun _ => $f $l $p; "
             "let $b := $f $r $p; let $a := $t.get; {T:a=T,b=T,x=nat,p=U}"],
}
MOST_COST = 2000


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[str]
    result: str
    cost: int


class SharingGenerator(Generator):
    preamble = PREAMBLE

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.functions: list[Function] = []
        self.cost = 0

    def expression(self, kind: str, context: Context) -> str:
        self.cost = max(self.cost, context.repeats)
        visible = [name for name, other in context.variables if other == kind]
        if context.depth <= 0 or context.repeats > MOST_COST or self.random.random() < 0.15:
            if visible and self.random.random() < 0.9:
                return self.random.choice(visible + visible[-1:] * 2)
            return f"({self.random.choice(LEAVES[kind])} : {TYPES[kind]})"
        callees = [f for f in self.functions if f.result == kind and f.cost * context.repeats <= MOST_COST]
        if callees and self.random.random() < 0.35:
            return self.call(self.random.choice(callees), context)
        general = GENERAL + (LOOPS if kind in DATA else [])
        template = self.random.choice(TEMPLATES[kind] if self.random.random() < 0.6 else general)
        text = self.fill(template, {"T": kind, "U": self.random.choice(list(TYPES))}, context)
        return f"({text} : {TYPES[kind]})"

    def call(self, function: Function, context: Context) -> str:
        self.cost = max(self.cost, function.cost * context.repeats)
        inner = replace(context, depth=context.depth - 1)
        return "(" + " ".join([function.name,
                               *(self.expression(kind, inner) for kind in function.parameters)]) + ")"

    def definition(self) -> str:
        name = f"f{len(self.functions)}"
        result = self.random.choice(DATA)
        self.cost = 1
        if self.random.random() < 0.5:
            parameters = [self.random.choice(list(RECURSIONS)), self.random.choice(DATA)]
            template = self.random.choice(RECURSIONS[parameters[0]])
            body = self.fill(template, {"T": result, "U": parameters[1]}, Context((), 3, REPEATS), name)
            header = " : " + " → ".join(f"({TYPES[kind]})" for kind in [*parameters, result])
        else:
            parameters = self.random.choices([result, result, *TYPES], k=self.random.randrange(4))
            variables = tuple((f"arg{i}", kind) for i, kind in enumerate(parameters))
            body = " :=\n  " + self.expression(result, Context(variables, 4))
            header = "".join(f" ({variable} : {TYPES[kind]})" for variable, kind in variables)
            header += f" : {TYPES[result]}"
        self.functions.append(Function(name, parameters, result, 2 * self.cost))
        return f"{self.random.choice(['', '@[noinline] '])}def {name}{header}{body}\n"

    def run(self) -> str:
        """Calls each function, and prints the inputs last: an update in place must not have reached them."""
        inputs = {"nat": "n + 5", "list": "List.range (n + 5)", "array": "Array.range (n + 4)",
                  "text": 'toString n ++ "s"', "tree": "[3, n, 5, 4].foldl (·.insert ·) Tree.leaf"}
        lines = [f"let {kind} : {TYPES[kind]} := {value}" for kind, value in inputs.items()]
        context = Context(tuple((kind, kind) for kind in inputs), 2)
        for i, function in enumerate(self.functions):
            value = self.call(function, context)
            if self.random.random() < 0.25:
                value = f"(← IO.ofExcept (← IO.wait (← IO.asTask (IO.lazyPure fun _ => {value}))))"
            lines += [f"let v{i} := {value}", f"IO.println v{i}"]
            context = replace(context, variables=(*context.variables, (f"v{i}", function.result)))
        lines += [f"IO.println {name}" for name, _ in context.variables if self.random.random() < 0.4]
        return "@[noinline] def run (n : Nat) : IO Unit := do\n" + "".join(f"  {line}\n" for line in lines)

    def program(self) -> str:
        return "".join(self.definition() for _ in range(4)) + self.run()
