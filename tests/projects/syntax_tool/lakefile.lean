import Lake
open Lake DSL

package units where
  leanOptions := #[⟨`autoImplicit, false⟩]

lean_lib Units

@[default_target]
lean_exe convert where
  root := `Main
