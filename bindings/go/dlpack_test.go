//go:build !gbtkit_nodlpack

package gbtkit_test

import (
	"testing"
	"unsafe"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/internal/dlpack"
)

func TestDLPackExportsOutliveTheirVariable(t *testing.T) {
	variable := must(gbtkit.NewVariable[int32](2, 3))
	versioned := (*dlpack.Versioned)(must(variable.ToDLPack()))
	defer versioned.Delete()
	unversioned := (*dlpack.Managed)(must(variable.ToDLPackUnversioned()))
	defer unversioned.Delete()
	check(variable.Assign(gbtkit.Slice{}, gbtkit.Matrix(counting(6), 2, 3), nil))
	check(variable.Close())

	expect(t, versioned.Major, 1)
	for _, tensor := range []*dlpack.Tensor{&versioned.Tensor, &unversioned.Tensor} {
		expect(t, unsafe.Slice(tensor.Shape, tensor.Rank), []int64{2, 3})
		expect(t, unsafe.Slice((*int32)(tensor.Data), 6), counting(6))
		lastColumn := gbtkit.FromDLPack(unsafe.Pointer(tensor)).Slice(gbtkit.MustParseSlice(":, -1"))
		expect(t, must(gbtkit.Elements[int32](lastColumn)), []int32{2, 5})
	}
}

func TestDLPackRefusals(t *testing.T) {
	const cuda = 2
	onGPU := dlpack.Tensor{DeviceType: cuda, Bits: 32, Lanes: 1}
	expectError(t, gbtkit.FromDLPack(unsafe.Pointer(&onGPU)).Err(), gbtkit.ErrInvalidArgument, "CPU")
	expectError(t, gbtkit.FromDLPack(nil).Err(), gbtkit.ErrInvalidArgument, "NULL")
	wrapper := closing(t, must(gbtkit.WrapVariable[int32](gbtkit.Vector(counting(2)))))
	expectError(t, errorOf(wrapper.ToDLPack()), gbtkit.ErrFailedPrecondition, "wraps")
}
