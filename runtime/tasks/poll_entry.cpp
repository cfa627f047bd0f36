// The way from a poll to share_at_poll that keeps every register.
//
// An ordinary call, however rare, makes the C++ compiler keep a loop's values in the few registers that
// survive calls, and save those at each entry of the function. That cost small loops a tenth of their time.
// The poll steps over the 128 bytes below the stack pointer first, which its function may be using.
#ifdef __x86_64__
asm(R"(
  .pushsection .text
  .globl beans_poll_keeping_registers
  .hidden beans_poll_keeping_registers
  .type beans_poll_keeping_registers, @function
beans_poll_keeping_registers:
  .cfi_startproc
  .cfi_def_cfa_offset 136
  .cfi_offset rip, -136
  pushq %rbp
  .cfi_def_cfa_offset 144
  .cfi_offset rbp, -144
  movq %rsp, %rbp
  .cfi_def_cfa_register rbp
  .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  pushq %\name
  .endr
  subq $256, %rsp
  andq $-16, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps %xmm\number, 16 * \number(%rsp)
  .endr
  call beans_share_at_poll
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps 16 * \number(%rsp), %xmm\number
  .endr
  leaq -72(%rbp), %rsp
  .irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
  popq %\name
  .endr
  popq %rbp
  .cfi_def_cfa rsp, 136
  ret
  .cfi_endproc
  .size beans_poll_keeping_registers, . - beans_poll_keeping_registers
  .popsection
)");
#endif
