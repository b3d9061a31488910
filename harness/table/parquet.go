package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"earlymark/harness/textfile"
)

var errParquet = errors.New("this Parquet file is damaged, cut short or encrypted; write it again")

func isParquet(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PAR1\x15")) || bytes.HasSuffix(data, []byte("\x00PAR1"))
}

func (t *Table) openParquet(data []byte) error {
	var file *parquet.File
	var reader parquet.Rows
	var leaves []format.LogicalTypeValue
	if guarded(func() (err error) {
		if file, err = parquet.OpenFile(bytes.NewReader(data), int64(len(data))); err != nil {
			return err
		}
		for _, path := range file.Schema().Columns() {
			leaf, _ := file.Schema().Lookup(path...)
			var column Column
			var logical format.LogicalTypeValue
			if annotation := leaf.Node.Type().LogicalType(); annotation != nil {
				logical = annotation.Value
			}
			if leaf.MaxRepetitionLevel > 0 {
				column.flaw, path = holdsLists, path[:1]
			} else if _, decimal := logical.(*format.DecimalType); decimal {
				column.flaw = "holds decimals; store them as floats or whole numbers"
			}
			t.Header, t.columns, leaves = append(t.Header, strings.Join(path, ".")), append(t.columns, column), append(leaves, logical)
		}
		reader = parquet.MultiRowGroup(file.RowGroups()...).Rows()
		return nil
	}) != nil {
		return fmt.Errorf("%s: %w", t.Path, errParquet)
	}
	t.Width = len(t.Header)
	room, declared := textfile.UnpackLimit(int64(len(data))), file.NumRows()*int64(t.Width)
	for _, group := range file.Metadata().RowGroups {
		declared += group.TotalByteSize
	}
	if declared > room {
		return fmt.Errorf("%s: %w", t.Path, textfile.ErrUnpackLimit)
	}
	cells, batch, number := make([]string, t.Width), make([]parquet.Row, 256), 0
	var rows []parquet.Row
	t.next = func() ([]string, int, error) {
		if number++; int64(number) > file.NumRows() {
			return nil, number, io.EOF
		}
		if len(rows) == 0 && (guarded(func() error {
			n, err := reader.ReadRows(batch)
			if rows = batch[:n]; n > 0 && err == io.EOF {
				return nil
			}
			return err
		}) != nil || len(rows) == 0) {
			return nil, number, errParquet
		}
		for _, value := range rows[0] {
			if i := value.Column(); t.columns[i].flaw == "" {
				cells[i] = parquetCell(value, leaves[i])
				room -= int64(len(cells[i]) + 1) // a dictionary can repeat a long text for nothing
			} else if cells[i] = ""; !value.IsNull() {
				cells[i] = unreadable
			}
		}
		if rows = rows[1:]; room < 0 {
			return nil, number, textfile.ErrUnpackLimit
		}
		return cells, number, nil
	}
	return nil
}

// guarded turns into an error the panic of a library that meets a damaged file.
func guarded(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("damaged")
		}
	}()
	return read()
}

func parquetCell(value parquet.Value, logical format.LogicalTypeValue) string {
	const secondsADay, julianDayOf1970 = 24 * 60 * 60, 2440588
	if value.IsNull() {
		return ""
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		return instant(value.Int64(), logical.Unit).Format(time.RFC3339Nano)
	case *format.TimeType:
		return instant(value.Int64(), logical.Unit).Format("15:04:05.999999")
	case *format.DateType:
		return time.Unix(value.Int64()*secondsADay, 0).UTC().Format(time.DateOnly)
	}
	switch value.Kind() {
	case parquet.Int96: // Spark's timestamps
		words := value.Int96()
		return time.Unix((int64(words[2])-julianDayOf1970)*secondsADay, int64(words[1])<<32|int64(words[0])).UTC().Format(time.RFC3339Nano)
	case parquet.Float:
		return floatCell(float64(value.Float()), 32)
	case parquet.Double:
		return floatCell(value.Double(), 64)
	}
	return strings.TrimSpace(strings.ToValidUTF8(value.String(), "\ufffd"))
}

func instant(count int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(count).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(count).UTC()
	}
	return time.Unix(0, count).UTC()
}

func floatCell(number float64, bits int) string {
	if math.IsNaN(number) { // pandas' missing value
		return ""
	}
	return strconv.FormatFloat(number, 'f', -1, bits)
}
