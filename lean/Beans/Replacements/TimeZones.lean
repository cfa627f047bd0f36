import Std.Time.Zoned.Database.Windows

/-! The externs for Windows, which fail on any other system. -/

open Std.Time (TimeZone)

private def Beans.onlyOnWindows (what : String) : IO α :=
  throw (.invalidArgument none 22 s!"failed to get {what}, its windows only.")

def Beans.Replace.Std.Time.Database.Windows.getNextTransition (_ : String) (_ : Int64) (_ : Bool) :
    IO (Option (Int64 × TimeZone)) := onlyOnWindows "timezone"
def Beans.Replace.Std.Time.Database.Windows.getLocalTimeZoneIdentifierAt (_ : Int64) : IO String :=
  onlyOnWindows "the local timezone"
