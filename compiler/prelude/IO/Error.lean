/-! The exceptions of `IO`. -/

inductive IO.Error where
  | alreadyExists (filename : Option String) (osCode : UInt32) (details : String)
  | otherError (osCode : UInt32) (details : String)
  | resourceBusy (osCode : UInt32) (details : String)
  | resourceVanished (osCode : UInt32) (details : String)
  | unsupportedOperation (osCode : UInt32) (details : String)
  | hardwareFault (osCode : UInt32) (details : String)
  | unsatisfiedConstraints (osCode : UInt32) (details : String)
  | illegalOperation (osCode : UInt32) (details : String)
  | protocolError (osCode : UInt32) (details : String)
  | timeExpired (osCode : UInt32) (details : String)
  | interrupted (filename : String) (osCode : UInt32) (details : String)
  | noFileOrDirectory (filename : String) (osCode : UInt32) (details : String)
  | invalidArgument (filename : Option String) (osCode : UInt32) (details : String)
  | permissionDenied (filename : Option String) (osCode : UInt32) (details : String)
  | resourceExhausted (filename : Option String) (osCode : UInt32) (details : String)
  | inappropriateType (filename : Option String) (osCode : UInt32) (details : String)
  | noSuchThing (filename : Option String) (osCode : UInt32) (details : String)
  | unexpectedEof
  | userError (msg : String)

@[inline] def IO.userError (s : String) : IO.Error := .userError s

instance : Inhabited IO.Error := ⟨.userError "(`Inhabited.default` for `IO.Error`)"⟩
instance : Coe String IO.Error := ⟨IO.userError⟩
instance : ToString IO.Error := ⟨IO.Error.toString⟩

namespace IO.Error

@[extern "error_text"] private opaque systemText (code : UInt32) : String

/-- "GIST (error code: CODE, DETAILS)", and the file on a line of its own. An empty gist stands for the
details. Every program can print an error, so the work is left to the runtime. -/
@[extern "error_describe"] private opaque describe (gist : String) (code : UInt32) (details file : String) :
    String

@[noinline] private def fileLine (file : Option String) : String := file.elim "" ("\n  file: " ++ ·)

protected def toString : IO.Error → String
  | .userError msg => msg
  | .unexpectedEof => "end of file"
  | .otherError code details => describe "" code details ""
  | .resourceBusy code details => describe "resource busy" code details ""
  | .resourceVanished code details => describe "resource vanished" code details ""
  | .unsupportedOperation code details => describe "unsupported operation" code details ""
  | .hardwareFault code _ => describe "hardware fault" code "" ""
  | .unsatisfiedConstraints code _ => describe "directory not empty" code "" ""
  | .illegalOperation code details => describe "illegal operation" code details ""
  | .protocolError code details => describe "protocol error" code details ""
  | .timeExpired code details => describe "time expired" code details ""
  | .interrupted file code details => describe "interrupted system call" code details (fileLine (some file))
  | .noFileOrDirectory file code _ => describe "no such file or directory" code "" (fileLine (some file))
  | .alreadyExists file code details => describe "already exists" code details (fileLine file)
  | .invalidArgument file code details => describe "invalid argument" code details (fileLine file)
  | .permissionDenied file code details => describe "" code details (fileLine file)
  | .resourceExhausted file code details => describe "resource exhausted" code details (fileLine file)
  | .inappropriateType file code details => describe "inappropriate type" code details (fileLine file)
  | .noSuchThing file code details => describe "no such thing" code details (fileLine file)

/-- The exception for a Linux `errno` from writing to a stream. -/
@[noinline] private def ofWrite (errno : UInt32) : IO.Error :=
  let details := systemText errno
  if errno == 32 then .resourceVanished errno details
  else if errno == 9 then .invalidArgument none errno details
  else if errno == 28 then .resourceExhausted none errno details
  else .otherError errno details

/-- The exception for a Linux `errno`, which it carries as `code`. -/
private def classify (errno code : UInt32) (details : String) (file : Option String) : IO.Error :=
  match errno.toNat with
  | 2 => .noFileOrDirectory (file.getD "") code details
  | 4 => .interrupted (file.getD "") code details
  | 17 => .alreadyExists file code details
  | 1 | 13 | 27 | 30 => .permissionDenied file code details
  | 9 | 22 | 36 | 40 => .invalidArgument file code details
  | 11 | 12 | 23 | 24 | 28 => .resourceExhausted file code details
  | 20 | 21 => .inappropriateType file code details
  | 3 | 6 | 10 => .noSuchThing file code details
  | 5 => .hardwareFault code details
  | 39 => .unsatisfiedConstraints code details
  | 25 => .illegalOperation code details
  | 16 | 26 | 35 => .resourceBusy code details
  | 32 => .resourceVanished code details
  | 18 | 19 | 29 | 38 | 95 => .unsupportedOperation code details
  | _ => .otherError code details

private def ofErrno (errno : UInt32) (file : Option String) : IO.Error :=
  classify errno errno (systemText errno) file

/-- For a few operations Lean reports the negated code, and words the details differently. -/
private def ofNegatedErrno (errno : UInt32) (file : Option String) : IO.Error :=
  let details :=
    if errno == 21 then "illegal operation on a directory"
    else if errno == 17 then "file already exists"
    else (systemText errno).decapitalize
  classify errno (-errno) details file

end IO.Error

/-- Runs a primitive that gives 0 or an error's code. -/
@[inline] private def checked (error : UInt32 → IO.Error) (call : Beans.World → UInt32) : IO Unit :=
  fun world =>
  let code := call world
  if code == 0 then Except.ok () else Except.error (error code)

/-- Runs a primitive whose reply starts with one character: an error's code, or zero, which the result follows. -/
@[inline] private def checkedReply (error : UInt32 → IO.Error) (call : Beans.World → String) : IO String :=
  fun world =>
  let reply := call world
  if reply.front.val == 0 then Except.ok (reply.copyRange 1 reply.utf8ByteSize)
  else Except.error (error reply.front.val)
