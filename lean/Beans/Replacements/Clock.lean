import Std.Time.DateTime.Timestamp

/-! The time of day. -/

noncomputable section

axiom Beans.Prelude.Beans.nanosecondsSinceEpoch : BaseIO UInt64

def Beans.Replace.Std.Time.Timestamp.now : IO _root_.Std.Time.Timestamp := do
  return .ofNanosecondsSinceUnixEpoch (.ofNat (← Prelude.Beans.nanosecondsSinceEpoch).toNat)
