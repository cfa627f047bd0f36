/-! Paths as text. Nothing here looks at the file system. -/

namespace System

structure FilePath where
  toString : String

instance : Coe String FilePath := ⟨FilePath.mk⟩
instance : Inhabited FilePath := ⟨⟨""⟩⟩
instance : DecidableEq FilePath := fun p q => Beans.decidableOfBool (p.toString == q.toString)
instance : Hashable FilePath := ⟨fun p => mixHash 0 (hash p.toString)⟩
instance : ToString FilePath := ⟨fun p => p.toString⟩
instance : Repr FilePath := ⟨fun p prec => reprApplication "FilePath.mk " (repr p.toString) prec⟩
instance : Div FilePath := ⟨FilePath.join⟩
instance : HDiv FilePath String FilePath := ⟨fun p sub => p.join ⟨sub⟩⟩

def mkFilePath (parts : List String) : FilePath := ⟨"/".intercalate parts⟩

namespace FilePath

def pathSeparator : Char := '/'
def pathSeparators : List Char := ['/']
def extSeparator : Char := '.'
def exeExtension : String := ""
def normalize (p : FilePath) : FilePath := p
def isAbsolute (p : FilePath) : Bool := p.toString.startsWith '/'
def isRelative (p : FilePath) : Bool := !p.isAbsolute
def join (p sub : FilePath) : FilePath := if sub.isAbsolute then sub else ⟨p.toString ++ "/" ++ sub.toString⟩
def components (p : FilePath) : List String := p.toString.splitOn "/"

def parent (p : FilePath) : Option FilePath :=
  if p.toString == "/" then none
  else (p.toString.toSlice.lastMatch '/').map fun (slash, _) => ⟨p.toString.copyRange 0 (max slash 1)⟩

def fileName (p : FilePath) : Option String :=
  let name := (p.toString.takeEndWhile fun (c : Char) => c != '/').copy
  if name == "" || name == "." || name == ".." then none else some name

/-- A dot at the start of a name does not begin an extension. -/
private def extensionDot (name : String) : Option Nat := ((name.toSlice.lastMatch '.').map (·.1)).filter (· != 0)

def fileStem (p : FilePath) : Option String :=
  p.fileName.map fun name => (extensionDot name).elim name (name.copyRange 0)
def extension (p : FilePath) : Option String :=
  p.fileName.bind fun name => (extensionDot name).map fun dot => name.copyRange (dot + 1) name.utf8ByteSize
def withFileName (p : FilePath) (fname : String) : FilePath := p.parent.elim ⟨fname⟩ (·.join ⟨fname⟩)

private def renamed (p : FilePath) (base : Option String) (ext : String) : FilePath :=
  base.elim p fun base => p.withFileName (if ext.isEmpty then base else base ++ "." ++ ext)

def withExtension (p : FilePath) (ext : String) : FilePath := p.renamed p.fileStem ext
def addExtension (p : FilePath) (ext : String) : FilePath := p.renamed p.fileName ext

end FilePath
end System
