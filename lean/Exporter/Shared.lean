/-! What a program takes from the prelude of beans and not from Lean's library. Every extern of `Init` and `Std` is taken
too, unless `Beans/Replacements` has it or it is listed in `runByTheirBodies`. -/

namespace Exporter.Shared

private def names (text : String) : List String := (text.split Char.isWhitespace).toStringList.filter (!·.isEmpty)

/-- Both define these with the same constructors. -/
def dataTypes := names "Nat Int Bool Decidable PUnit List Option Prod Except Subtype Fin BitVec Ordering ForInStep
  Inhabited ToString Functor Pure Bind Seq SeqLeft SeqRight Applicative Monad ByteArray FloatArray String.Pos.Raw
  System.FilePath IO.Error IO.TaskState IO.FS.Mode IO.FS.Stream IO.FS.FileType IO.FS.SystemTime IO.FS.Metadata
  IO.FS.DirEntry IO.Process.Stdio IO.Process.StdioConfig IO.Process.SpawnArgs"

/-- The prelude represents these in its own way, so their constructors and fields are functions of it. -/
def opaqueTypes := names "Array String Char UInt8 UInt16 UInt32 UInt64 USize Int8 Int16 Int32 Int64 ISize Float Float32
  Task Thunk ST EST BaseIO EIO IO IO.RealWorld ST.Ref IO.Promise IO.FS.Handle IO.Process.Child IO.CancelToken
  Std.BaseMutex Std.Condvar Std.BaseRecursiveMutex Std.BaseSharedMutex"

/-- Lean's versions rely on every value being a pointer, or on its runtime, or hide a loop from the optimiser. -/
def functions := names "Decidable.decide panic panicWithPos panicWithPosWithDecl ptrEq runST runEST unsafeBaseIO
  Nat.repr Int.repr Nat.fold Int.toNat Float.ofScientific Float32.ofScientific Float.ofNat Float32.ofNat
  Array.append Array.extract Array.shrink Array.setIfInBounds Array.getD Array.modifyM Array.foldlM Array.foldrM
  Array.anyM Array.map Array.mapIdx Array.mapM Array.mapIdxM Array.mapFinIdxM Array.ofFn Array.range Array.range'
  Array.reverse Array.mergeSort ByteArray.foldlM FloatArray.foldlM
  List.toArray List.append List.map List.filter List.filterMap List.flatMap List.replicate List.range List.mergeSort
  String.singleton String.splitOn String.intercalate String.toNat? String.toNat!
  ST.Prim.Ref.modify ST.Prim.Ref.modifyGet IO.Promise.result! IO.sleep IO.lazyPure
  IO.CancelToken.new IO.CancelToken.set IO.CancelToken.isSet IO.CancelToken.onSet
  IO.print IO.println IO.eprint IO.eprintln"

/-- The prelude's channels have no selectors, so a program that reaches `selector` gets Lean's own. -/
structure Channels where
  selector := "Std.CloseableChannel.recvSelector"
  dataTypes := ["Std.CloseableChannel.Error"]
  opaqueTypes := ["Std.CloseableChannel"]
  functions := (names "new trySend send close isClosed tryRecv recv Sync.send Sync.recv").map ("Std.CloseableChannel." ++ ·)

/-- Externs whose definition in Lean costs what their C does. -/
def runByTheirBodies := names "Lean.Name.beq strictAnd strictOr Nat.pred Int.decNonneg dbgStackTrace ByteSlice.beq
  ShareCommon.shareCommon' ShareCommon.State.shareCommon ByteArray.mk ByteArray.data FloatArray.mk FloatArray.data"

/-- Lean's name, and the prelude's. -/
def otherNames : List (String × String) := (names "panicCore=panic Nat.modCore=Nat.mod Nat.divExact=Nat.div
  Int.divExact=Int.ediv Nat.beq=Nat.decEq Nat.ble=Nat.decLe Char.mk=Char.ofValid
  Array.getInternal=Array.fetch Array.getInternalBorrowed=Array.fetch Array.ugetBorrowed=Array.uget
  USize.ofNat32=USize.ofNat String.decodeChar=String.charAt String.decidableLT=String.below
  String.Internal.append=String.append String.Internal.length=String.length
  String.Internal.getUTF8Byte=String.byteAt String.Internal.get=String.Pos.Raw.get
  String.Internal.next=String.Pos.Raw.next String.Internal.atEnd=String.Pos.Raw.atEnd
  String.Internal.extract=String.Pos.Raw.extract String.get=String.Pos.Raw.get String.get!=String.Pos.Raw.get!
  String.get?=String.Pos.Raw.get? String.get'=String.Pos.Raw.get' String.next=String.Pos.Raw.next
  String.next'=String.Pos.Raw.next' String.prev=String.Pos.Raw.prev String.atEnd=String.Pos.Raw.atEnd
  String.set=String.Pos.Raw.set ByteArray.decEq=ByteArray.beq").map fun row =>
    ((row.takeWhile (· != '=')).copy, ((row.dropWhile (· != '=')).drop 1).copy)

end Exporter.Shared
