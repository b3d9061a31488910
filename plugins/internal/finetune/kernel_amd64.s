#include "textflag.h"

// Both functions take a positive multiple of 8 for n, and round exactly as their plain twins in kernel.go.

// func updateAVX(w, grad, m, v *float32, n int, f *factors)
TEXT ·updateAVX(SB), NOSPLIT, $0-48
	MOVQ w+0(FP), DI
	MOVQ grad+8(FP), SI
	MOVQ m+16(FP), R8
	MOVQ v+24(FP), R9
	MOVQ n+32(FP), CX
	MOVQ f+40(FP), DX
	VBROADCASTSS 0(DX), Y4   // clip
	VBROADCASTSS 4(DX), Y5   // keep1
	VBROADCASTSS 8(DX), Y6   // take1
	VBROADCASTSS 12(DX), Y7  // keep2
	VBROADCASTSS 16(DX), Y8  // take2
	VBROADCASTSS 20(DX), Y9  // unbias
	VBROADCASTSS 24(DX), Y10 // epsilon
	VBROADCASTSS 28(DX), Y11 // rate
	VBROADCASTSS 32(DX), Y12 // shrink
	VBROADCASTSS 36(DX), Y13 // tiny
	VPCMPEQD     Y14, Y14, Y14
	VPSRLD       $1, Y14, Y14 // every bit but the sign
	XORQ         AX, AX

loop:
	PREFETCHT0 1024(SI)(AX*4)
	PREFETCHT0 1024(R8)(AX*4)
	PREFETCHT0 1024(R9)(AX*4)
	PREFETCHT0 1024(DI)(AX*4)
	VMULPS (SI)(AX*4), Y4, Y0 // gradient

	VMULPS  (R8)(AX*4), Y5, Y1
	VMULPS  Y0, Y6, Y3
	VADDPS  Y3, Y1, Y1        // first
	VANDPS  Y14, Y1, Y3
	VCMPPS  $5, Y13, Y3, Y3   // not less than tiny
	VANDPS  Y3, Y1, Y1
	VMOVUPS Y1, (R8)(AX*4)

	VMULPS  (R9)(AX*4), Y7, Y2
	VMULPS  Y0, Y0, Y3
	VMULPS  Y3, Y8, Y3
	VADDPS  Y3, Y2, Y2        // second
	VCMPPS  $5, Y13, Y2, Y3
	VANDPS  Y3, Y2, Y2
	VMOVUPS Y2, (R9)(AX*4)

	VSQRTPS Y2, Y2
	VMULPS  Y9, Y2, Y2
	VADDPS  Y10, Y2, Y2       // spread
	VDIVPS  Y2, Y1, Y1
	VMULPS  Y11, Y1, Y1
	VMULPS  (DI)(AX*4), Y12, Y0
	VSUBPS  Y1, Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)

	ADDQ $8, AX
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET

// func squaresAVX(x *float32, n int, sums *[8]float32)
TEXT ·squaresAVX(SB), NOSPLIT, $0-24
	MOVQ    x+0(FP), SI
	MOVQ    n+8(FP), CX
	MOVQ    sums+16(FP), DI
	VMOVUPS (DI), Y0
	XORQ    AX, AX

loop:
	PREFETCHT0 2048(SI)(AX*4)
	VMOVUPS (SI)(AX*4), Y1
	VMULPS  Y1, Y1, Y1
	VADDPS  Y1, Y0, Y0
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop
	VMOVUPS Y0, (DI)
	VZEROUPPER
	RET
