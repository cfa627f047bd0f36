def s : StateT Bool (Except Unit) Bool := do
  try throw () catch _ => modify not
  return (← get)
def main := IO.print (s.run true).isOk
