"""Seeded Lean programs that show how often their expressions run, when their values die, and what waits.

Each traced expression prints a label, such as `<12.3 repeated>`: its seed, its number, and why it is there.

Lean saves more work than programs may rely on, so the templates leave it no such chance. A term either is
closed as written or depends on the input, however much is inlined. And new literals keep any two closed terms
apart, as they do two tests, and the arms of a branch.
"""

import re
from dataclasses import replace
from pathlib import Path

from program_generator import Context, Generator

LABEL = re.compile(r"<(\d+)\.\d+ [a-z-]+>")
# What must run exactly as often as under Lean. All else may run less often.
EXACT = ("never-extract>", "not-extracted>")

TYPES = {"nat": "Nat", "bool": "Bool", "array": "Array Nat", "list": "List Nat", "maybe": "Option Nat"}

# Besides a type, a hole may be one of the cases of `TracedGenerator.expression`. `L` is a new label.
LEAVES = {"bool": ["{distinct} % 2 == 0", "decide ({distinct} % 7 < 3)"],
          "array": ["Array.range ({distinct} % 4)"], "list": ["List.range ({distinct} % 4)"],
          "maybe": ["(List.range ({distinct} % 3)).getLast?"]}

# Their arguments have no branches, so that equal calls are plainly equal.
CALLS = {
    "nat": ["step {L} {nat}", "step {L} ({nat} * 2 + {nat})", "plainStep {L} {nat}", "inlineStep {L} {nat}",
            "guardedStep {L} {nat}", "checked {L} {nat}", "total {L} {array}", "total {L} #[{nat}, 1]",
            "step {L} (plainStep {L} {nat})", "describe {L} {list}"],
    "bool": ["isOdd {L} {nat}"],
    "array": ["table {L} {nat}", "plainTable {L} {nat}", "inlineTable {L} {nat}", "bump {L} {array}"],
    "list": ["digits {L} {nat}"],
    "maybe": ["half {L} {nat}"],
}
CALLS_WITH_LAMBDAS = ["both (fun $x => step {L} $x) {nat}",
                      "{list}.foldl (fun $a $x => $a + step {L} $x) {nat}"]
LAZY = ["{lazy_call}", "{lazy_call}", "{lazy_call} + {lazy_call}", "dbgTrace {L} fun _ => {nat}",
        "ticket {L} {nat}", "{nat} + panic! {L}", "total {L} (table {L} {nat})", *CALLS_WITH_LAMBDAS]
TESTS = ["isOdd {#test} {nat}", "step {#test} {nat} % 3 == 0", "(half {#test} {nat}).isSome", "{bool}",
         "isOdd {#test} {nat} && {bool}", "{bool} || isOdd {#test} {nat}", "!(digits {#test} {nat}).isEmpty"]
CLOSED_ARRAYS = ["table {L} {literal}", "plainTable {L} {literal}", "inlineTable {L} {literal}",
                 "bump {L} (plainTable {L} {literal})", "#[guardedStep {L} {literal}, 2]",
                 "(Array.range 3).map fun $x => guardedStep {L} $x"]
CLOSED = ["step {L} {literal}", "plainStep {L} {literal}", "inlineStep {L} {literal}",
          "guardedStep {L} {literal}", "checked {L} {literal}", "describe {L} [{literal}]",
          "let $k := {literal}; guardedStep {L} ($k + 1)", "(digits {L} {literal}).length",
          "Id.run do {{ let mut $m := {literal}; for $i in [0:2] do {{ $m := $m + guardedStep {L} $i }}; "
          "return $m }}", *CALLS_WITH_LAMBDAS]

TEMPLATES = {
    "nat": ["{nat} + {nat}", "{call}", "{call} + {nat}", "dbgTrace {#trace} fun _ => {nat}",
            "if {bool} then {nat} else {nat} + panic! {#panic}", "total {#call} {array}",
            "both (fun $x => {nat:x=nat}) {nat}", "{list}.foldl (fun $a $x => $a + {nat:x=nat}) {nat}",
            "{nat} + {closed}", "{nat} + {closed}", "{closed_array}.getD ({nat} % 3) 0",
            "both (fun $x => $x + {closed}) {nat}",
            "{array}.foldl (fun $a $x => $a + {closed_array}.getD ($x % 3) 0) {nat}",
            "Id.run do {{ let mut $m := {nat}; for $i in [0:3] do {{ $m := $m + {closed} + {nat:i=nat} }}; "
            "return $m }}",
            "(do {{ modify (· + {nat}); if {test} then {{ modify (· * 2) }}; return (← get) + {nat} }} "
            ": StateM Nat Nat).run' {nat} |>.run",
            "if {test} then {nat} else {distinct}",
            "match {maybe} with | none => {distinct} | some $x => {nat:x=nat}",
            "match {list} with | [] => {distinct} | $x :: $r => {nat:x=nat,r=list}"],
    "bool": ["{test}", "{bool} && {bool}", "decide ({nat} < {nat})"],
    "array": ["{array}.push {nat}", "{array}.setIfInBounds 0 {nat}", "{closed_array}.push {nat}",
              "{array}.map fun $x => {nat:x=nat}", "if {test} then {array} else {array}.push {literal}"],
    "list": ["digits {#call} {nat}", "{array}.toList"],
    "maybe": ["half {#call} {nat}", "do {{ let $x ← {maybe}; half {#call} {nat:x=nat} }}"],
}
LETS = [
    "let $a := {lazy}; {nat}", "let $a := {lazy}; let $b := step {L} $a; {nat}",
    "let $a := {lazy}; if {test} then $a + {nat:a=nat} else {nat}",
    "let $a := {lazy}; {nat} + (if {test} then {distinct} else $a)",
    "let $a := {lazy}; let $b := {lazy}; if {test} then $a else $b + {literal}",
    "let $a := {lazy}; let $b := step {L} $a; if {test} then {distinct} else if {test} then $b else $a",
    "let $a := {lazy}; match half {#test} {nat} with | none => $a | some $x => {distinct:x=nat}",
    "let $a := {lazy}; match {nat} % 3 with | 0 => {distinct} | 1 => $a | _ => {distinct:a=nat}",
    "let $a := {lazy}; if {test} && $a % 2 == 0 then {nat} else {distinct}",
    "let $a := {lazy}; if {test} then both (· + $a) {nat} else {nat}",
    "let $a := {lazy}; choose {test} $a {distinct}",
    "let $a := plainTable {L} {nat}; if {test} then total {#call} ($a.push {nat}) else {nat}",
    "Id.run do {{ let $a := {lazy}; if {test} then {{ return {nat} }}; return $a + {nat} }}",
    "(do {{ let $a := {lazy}; let $x ← half {#test} {nat}; return $a + $x }} : Option Nat).getD {nat}",
]
# `$f` is a call of the type that is the key. The holes may repeat it too.
REPETITIONS = {
    "nat": ["$f + {nat} * $f % 7", "if $f % 2 == 0 then $f + 1 else {nat}",
            "if {nat} > $f then {distinct} else $f",
            "let $a := $f; let $b := {nat:a=nat}; let $c := $f; $a + $b + $c",
            "if {test} && $f > 9 then $f else {distinct}",
            "let $a := $f; $a + (if {test} then $f else {distinct})",
            "let $a := $f; both (fun $x => $x + $f) $a",
            "Id.run do {{ let mut $m := $f; for $x in {list} do {{ $m := $m + $x * $f }}; return $m + $f }}",
            "(do {{ modify (· + $f); if {test} then {{ modify (· * 2) }}; return (← get) + $f }} "
            ": StateM Nat Nat).run' {nat} |>.run",
            "(do {{ let $x ← half {#test} $f; return $x + $f }} : Option Nat).getD {nat}",
            "total {#call} (({array}.push $f).setIfInBounds 0 $f)"],
    "bool": ["(if $f then {nat} else {distinct}) + (if $f then {distinct} else {nat})"],
    "array": ["$f.size + total {#call} $f", "total {#call} ($f.push {nat}) + total {#call} $f",
              "let $a := $f.setIfInBounds 0 {nat}; let $b := $f.push {nat}; total {#call} ($a ++ $b)"],
    "list": ["match $f with | [] => {nat} | $x :: _ => $x + $f.length"],
    "maybe": ["if $f.isSome then $f.getD 0 else {nat}"],
}

# Definitions of `$f`, a function of a number. In those with helpers, each `L` is the same label.
FUNCTIONS = [
    "def $f ($n : Nat) : Nat :=\n  {nat:n=nat}",
    "def $f ($n : Nat) : Nat :=\n  {nat:n=nat}",
    "def $f ($n : Nat) : Nat :=\n  let $v := table {#call} $n\n  {nat:n=nat,v=array}",
]
HELPED_FUNCTIONS = [
    "def $g ($n : Nat) : List Nat → Nat\n  | [] => step {#repeated} $n\n"
    "  | $x :: $r => if {flat:x=nat} > $g $n $r then {flat:n=nat,x=nat} else $g $n $r\n"
    "def $f ($n : Nat) : Nat := $g $n (List.range ($n % 3 + 2))",
    "def $g ($n : Nat) : List Nat → Nat\n  | [] => $n\n  | $x :: $r =>\n    let $a := $g ($n + 1) $r\n"
    "    if isOdd {#let} ($n + $x) then {flat:n=nat,x=nat} else $a + 1\n"
    "def $f ($n : Nat) : Nat := $g $n (List.range ($n % 3 + 2))",
    "@[noinline] def $g ($v : Array Nat) : Nat :=\n  let $a := total {L} $v\n  let $w := $v.push $a\n"
    "  {flat:a=nat,w=array} + $w.size + total {L} $v + $v[$a % 5]! * $v[$a % 5]!\n"
    "def $f ($n : Nat) : Nat := $g (table {#call} $n)",
    "@[noinline] def $g ($h : Nat → Nat) ($n : Nat) : Nat := if $h $n % 2 == 0 then $h $n else $n\n"
    "def $f ($n : Nat) : Nat := $g (step {#repeated}) $n + $g (plainStep {#repeated}) $n",
    "@[noinline] def $g [ToString α] ($x : α) : Nat := describe {#call} $x + {closed}\n"
    "def $f ($n : Nat) : Nat := $g $n + $g [$n]",
    "def $g : Game := ⟨Nat, {closed}, (· + 1), {closed_array}⟩\n"
    "def $f ($n : Nat) : Nat := $g.scores.getD ($n % 3) 0 + $g.rate $g.start",
    "def $g : Game := ⟨Array Nat, {closed_array}, Array.size, {closed_array}⟩\n"
    "def $f ($n : Nat) : Nat := both (fun $x => $g.scores.getD ($x % 3) 0) ($n + $g.rate $g.start)",
    "@[noinline] def $f ($n : Nat) : Nat :=\n  let $t := Task.spawn fun _ => {flat:n=nat}\n"
    "  let $u := (Task.spawn fun _ => step {#let} $n).get\n  {flat:n=nat} + $t.get",
    "def $g ($n : Nat) : Nat := $n + 1\n"
    "@[implemented_by $g] def $h ($n : Nat) : Nat := dbgTrace {#replaced} fun _ => $n + 1\n"
    "def $f ($n : Nat) : Nat := $h {flat:n=nat}",
    "def $g ($n : Nat) : Nat := $n + 1\ndef $h ($n : Nat) : Nat := dbgTrace {#replaced} fun _ => $n + 1\n"
    "@[csimp] theorem $e : @$h = @$g := rfl\ndef $f ($n : Nat) : Nat := $h {flat:n=nat}",
]

# Statements of the loop in `run`, with a call `$f` and a label `N`. Only here is it certain how often an
# expression is reached.
STATEMENTS = [
    "say {nat}", "say $f; say ({nat} + $f)", "say $f; if {test} then {{ say 0 }}; say $f",
    "let $a := {lazy}; say {nat}; if {test} then {{ say $a }}",
    "let $a := {lazy}; if {test} then {{ continue }}; say $a",
    "say (ticket {N} {literal})", "say (plainTicket {N} {literal} + {nat})",
    "say (step {#call} (ticket {N} {literal}))", "say (ticket {N} {closed})",
    "let $a := {nat}; say (ticket {N} $a + ticket {N} $a)",
    "let $a := {nat}; say (plainTicket {N} $a); say (plainTicket {N} $a)",
    "say (dbgTrace {N} fun _ => 1); say (dbgTrace {N} fun _ => 1)", "say (panic! {N})",
]
UNEXTRACTED = ("set_option compiler.extract_closed false in\n"
               "{attribute}def $f ($n : Nat) : Nat := $n + guardedStep {#not-extracted} {literal}")

# Scenes define `scene : Nat → IO Unit`, which runs once.
# Each resource: its type, and what makes one.
RESOURCES = [("IO.Promise Nat", "newPromise"), ("IO.FS.Handle", "newLock")]
HOLDER = """structure Holder where (resource : RESOURCE) (size : Nat) (name : String)
structure Outer where (count : Nat) (holder : Holder)
"""
# Each way to hold a `Holder`: its type, a value around HELD, and the way back from `held`.
WRAPPERS = [("Holder", "HELD", "held"), ("Outer", "⟨n, HELD⟩", "held.holder"),
            ("Holder × Nat", "(HELD, n)", "held.1"), ("Nat × Outer", "(n, ⟨2, HELD⟩)", "held.2.holder")]
# The resource lives while `work` reads the other fields, and no longer. Outside `ReaderT`, no field is passed
# on as owned: Lean would then own the structure, and release it before the probe.
USES = [
    "def work (probe : IO Unit) (held : WRAPPER) : IO Unit := do\n"
    "  say (INNER.size + 1)\n  probe\n  IO.println INNER.name.length",
    "def work (probe : IO Unit) (held : WRAPPER) : IO Unit := do\n"
    "  probe\n  say (step {#call} INNER.size)\n  probe\n  IO.println INNER.name.length",
    "def work (probe : IO Unit) : ReaderT (WRAPPER) IO Unit := do\n"
    "  let held ← read\n  say INNER.size\n  probe\n  let held ← read\n  IO.println INNER.name.length",
    "def work (probe : IO Unit) (held : WRAPPER) : IO Unit := do\n"
    "  for i in [0:2] do\n    probe\n    say (INNER.size + i)\n  IO.println INNER.name.length",
]
USE_SCENE = """
def scene (n : Nat) : IO Unit := do
  let (resource, probe) ← NEW
  probe
  work probe VALUE
  probe"""
# The task is the last owner, so the resource dies when the task has run, be it got or not.
MEASURE = "@[noinline] def measure (all : List (WRAPPER)) : Nat := (all.map fun held => INNER.size).sum\n"
FORKS = [
    """@[noinline] def work (all : List (WRAPPER)) (probe : IO Unit) : IO Unit := do
  let task := Task.spawn fun _ => measure all
  say (step {#call} 1)
  say task.get
  probe
def scene (n : Nat) : IO Unit := do
  let (resource, probe) ← NEW
  work [VALUE] probe""",
]
PROMISE_FORKS = [
    """@[noinline] def work (all : List (WRAPPER)) (reply : Task (Option Nat)) : String :=
  let task := Task.spawn fun _ => measure all
  let answer := toString reply.get
  answer ++ toString task.get
def scene (n : Nat) : IO Unit := do
  let resource ← IO.Promise.new
  let reply ← IO.mkRef resource.result?
  IO.println (work [VALUE] (← reply.get))""",
]
WAITS = [
    """inductive Outcome | done (amount : Nat) | failed (reason : String)
def scene (n : Nat) : IO Unit := do
  let account ← IO.mkRef n
  let task ← BaseIO.asTask (do return Outcome.done (← deposit account {flat}))
  LOOK
  say (← account.get)""",
    """def scene (n : Nat) : IO Unit := do
  let account ← IO.mkRef n
  let tasks ← [n, {flat}].mapM fun amount => IO.asTask (deposit account amount)
  for task in tasks do
    if let .error e := task.get then IO.println e
  say (← account.get)""",
    """def scene (n : Nat) : IO Unit := do
  let promise ← IO.Promise.new (α := Nat)
  let task := promise.result?
  let unused := task.get
  say {flat}
  promise.resolve n
  IO.println (← IO.wait task)""",
]
LOOKS = ["if let .failed reason := task.get then IO.println reason",
         "match task.get with\n  | .done _ => say 1\n  | .failed _ => say 2",
         "say (if task.get matches .done _ then n else 7)"]
# Each type to hide: a value of it, and a function from it to a number.
HIDDEN = [("Nat", "n + 1", "id"), ("Bool", "n == 0", "Bool.toNat"), ("String", "toString n", "String.length"),
          ("Nat × Bool", "(n, true)", "Prod.fst"), ("List UInt8", "[n.toUInt8]", "List.length"),
          ("Float", "n.toFloat", "fun x => x.toUInt8.toNat")]
EXISTENTIALS = [
    """def scene (n : Nat) : IO Unit := do
  let promise ← IO.Promise.new (α := HIDDEN)
  let jobs : List Job := [⟨Unit, .pure (), fun _ => 1⟩, ⟨_, promise.result?, (·.elim 9 (RATE))⟩]
  forM jobs Job.report
  promise.resolve (VALUE)
  forM jobs Job.report
  forM jobs fun job => say job.result""",
    """def scene (n : Nat) : IO Unit := do
  let gate ← IO.Promise.new (α := Unit)
  let task ← BaseIO.asTask do
    let _ ← IO.wait gate.result?
    return if ← IO.checkCanceled then some (VALUE : HIDDEN) else none
  let jobs : List Job := [⟨_, task, (·.elim 99 (RATE))⟩, ⟨Nat, .pure n, id⟩]
  forM jobs Job.cancel
  gate.resolve ()
  forM jobs fun job => say job.result""",
    """def scene (n : Nat) : IO Unit := do
  let thunk : Thunk (HIDDEN) := .mk fun _ => dbgTrace {#hidden} fun _ => VALUE
  let all : List Lazy := [⟨_, [thunk, thunk], RATE⟩, ⟨Nat, [.mk fun _ => step {#hidden} n], id⟩]
  forM (all ++ all) fun lazy => say lazy.force
  say ((RATE : HIDDEN → Nat) thunk.get)""",
]


def substitute(template: str, **words: str) -> str:
    return re.sub("|".join(rf"\b{word}\b" for word in words), lambda match: words[match[0]], template)


class TracedGenerator(Generator):
    preamble = Path(__file__).with_name("traced_parts.lean").read_text(encoding="utf-8")

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.labels = 0
        self.literals = 200
        self.functions: list[str] = []

    def label(self, purpose: str) -> str:
        self.labels += 1
        return f'"<{self.seed}.{self.labels} {purpose}>"'

    def one_of(self, templates: list[str], kind: str, context: Context, purpose: str = "call") -> str:
        text = self.fill(self.random.choice(templates), {"L": f"#{purpose}"}, context)
        return f"({text} : {TYPES[kind]})" if context.depth > 0 else f"({text})"

    def expression(self, kind: str, context: Context) -> str:
        flat = replace(context, depth=0)
        match kind:
            case _ if kind.startswith("#"):
                return self.label(kind[1:])
            case "literal":
                self.literals += 1
                return str(self.literals)
            case "distinct":
                return f"({self.expression('nat', context)} + {self.expression('literal', context)})"
            case "attribute":
                return self.random.choice(["", "@[noinline] "])
            case "flat":
                return self.expression("nat", replace(context, depth=1))
            case "call":
                return self.call("nat", context, "call")
            case "lazy":
                return self.one_of(LAZY, "nat", flat, "let")
            case "lazy_call":
                return self.call("nat", context, "let")
            case "test":
                return self.one_of(TESTS, "bool", flat)
            case "closed":
                return self.one_of(CLOSED, "nat", Context((), 0), "closed")
            case "closed_array":
                return self.one_of(CLOSED_ARRAYS, "array", Context((), 0), "closed")
        return self.leaf(kind, flat) if context.depth <= 0 else self.compound(kind, context)

    def leaf(self, kind: str, context: Context) -> str:
        visible = [name for name, other in context.variables if other == kind]
        if visible:
            return self.random.choice(visible + visible[-1:])
        if kind == "nat":  # in a closed term
            return self.expression("literal", context)
        return self.one_of(LEAVES[kind], kind, context)

    def call(self, kind: str, context: Context, purpose: str) -> str:
        own = [f"{name} {{nat}}" for name in self.functions] * 2 if kind == "nat" else []
        return self.one_of(CALLS[kind] + own, kind, replace(context, depth=0), purpose)

    def compound(self, kind: str, context: Context) -> str:
        share = self.random.random()
        if kind == "nat" and share < 0.25:
            return self.repetition(context)
        if kind == "nat" and share < 0.5:
            return self.one_of(LETS, kind, context, "let")
        return self.one_of(TEMPLATES[kind], kind, context)

    def repetition(self, context: Context) -> str:
        kind = self.random.choice(["nat"] * 6 + ["array", *REPETITIONS])
        if kind == "nat" and self.random.random() < 0.1:
            call = self.one_of(CALLS_WITH_LAMBDAS, kind, replace(context, depth=0), "repeated-lambda")
        else:
            call = self.call(kind, context, "repeated")
        context = replace(context, variables=((call, kind), *context.variables))
        return f"({self.fill(self.random.choice(REPETITIONS[kind]), {}, context, call)} : Nat)"

    def definition(self) -> str:
        name = f"f{len(self.functions)}"
        if self.random.random() < 0.35:
            template = self.random.choice(HELPED_FUNCTIONS).replace("{L}", self.label("repeated"))
        else:
            template = self.random.choice(["", "@[noinline] ", "@[inline] "]) + self.random.choice(FUNCTIONS)
        text = self.fill(template, {}, Context((), self.random.choice([2, 3])), name)
        self.functions.append(name)
        return text + "\n"

    def resource_scene(self) -> str:
        resource, new = self.random.choice(RESOURCES)
        wrapper, value, inner = self.random.choice(WRAPPERS)
        forks = FORKS + (PROMISE_FORKS * 2 if new == "newPromise" else [])
        if self.random.random() < 0.6:
            body = "{attribute}" + self.random.choice(USES) + USE_SCENE
        else:
            body = MEASURE + self.random.choice(forks)
        return substitute(HOLDER + body, RESOURCE=resource, NEW=new, WRAPPER=wrapper, INNER=inner,
                          VALUE=substitute(value, HELD="⟨resource, n + 3, toString n⟩"))

    def scene(self) -> str:
        hidden, value, rate = self.random.choice(HIDDEN)
        template = self.random.choice([
            self.resource_scene(), self.resource_scene(),
            substitute(self.random.choice(WAITS), LOOK=self.random.choice(LOOKS)),
            substitute(self.random.choice(EXISTENTIALS), HIDDEN=hidden, VALUE=value, RATE=rate)])
        return self.fill(template, {}, Context((("n", "nat"),), 1)) + "\n"

    def statement(self) -> str:
        context = Context((("i", "nat"),), 1)
        template = self.random.choice(STATEMENTS).replace("{N}", self.label("never-extract"))
        return self.fill(template, {}, context, self.call("nat", context, "repeated"))

    def program(self) -> str:
        text = "".join(self.definition() for _ in range(2))
        turn = [f"say ({name} (i + {self.random.randrange(1, 9)}))" for name in self.functions]
        if self.random.random() < 0.1:
            text += self.fill(UNEXTRACTED, {}, Context((), 0), "unextracted") + "\n"
            turn.append("say (unextracted i)")
        turn += [self.statement() for _ in range(2)]
        lines = ["for i in [n:n + 3] do", *(f"  {statement}" for statement in turn)]
        if self.random.random() < 0.5:
            text += self.scene()
            lines.append("scene n")
        return text + "def run (n : Nat) : IO Unit := do\n" + "".join(f"  {line}\n" for line in lines)
