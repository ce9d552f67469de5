package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestEachImportChoiceHasAFlag(t *testing.T) {
	path := filepath.Join(t.TempDir(), "survey.txt")
	const text = "x:y:z\nid:land:sex:age:n\n1:NA:m:1,5:2\n2:US:male:-9:1\n3:us:f:30:1\n4:NA:f:70:3\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	inspect := func(flags string) (string, int) {
		var out strings.Builder
		args := append([]string{"inspect", path, "--json", "--separator=:", "--skip-lines=1", "--header=yes", "--decimal=comma"}, strings.Fields(flags)...)
		status := Program{Stdout: &out, Stderr: &out}.Run(t.Context(), args)
		return out.String(), status
	}
	for flags, want := range map[string]string{
		"--gap-marks land=":                                    `"states":["NA","US"]`,
		"--exact-spelling land":                                `"states":["US","us"]`,
		"--merge sex=male,m --states sex=male":                 `"states":["male","f"]`,
		"--gap-marks=-9 --cuts age=65,18":                      `"range":[1.5,70],"cuts":[18,65]`,
		"--binning width --bins age=2":                         `"cuts":[30.5]`,
		"--binning age=mdl --bin-class sex --merge sex=male,m": `"cuts":[20]`,
		"--weight n":                     `"cases":7`,
		"--use id --kind id=categorical": `"states":["1","2","3","4"],"missing":0,"role":"use"`,
		"--ignore land":                  `"missing":2,"role":"ignore"`,
	} {
		if got, status := inspect(flags); status != 0 || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", flags, got, want)
		}
	}
	for flags, want := range map[string]string{"--ignore height": `no column "height"`, "--states sex=x": `no value "x"`, "--cuts 3": "--cuts needs",
		"--kind age=number": "not a kind", "--bins 1": "from 2 to", "--weight age": "row 2: the weight"} {
		if got, status := inspect(flags); status == 0 || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", flags, got, want)
		}
	}
}

func TestManyNumberedStatesOfANetworkAreNeverBinned(t *testing.T) {
	numbered := func(name string, states int) string {
		names, row := make([]string, states), make([]string, states)
		for k := range names {
			names[k], row[k] = strconv.Quote(strconv.Itoa(3*k)), fmt.Sprint(1/float64(states))
		}
		return fmt.Sprintf(`{"name":%q,"states":[%s],"table":[%s]}`, name, strings.Join(names, ","), strings.Join(row, ","))
	}
	inFolder(t, map[string]string{"codes.json": `{"format":"credence-network","version":1,"nodes":[` + numbered("ward", 15) + "," + numbered("case", 300) + "]}"})
	succeed(t, "sample", "codes.json", "-n", "5000", "--missing", "0.1", "-o", "codes.csv")
	for _, command := range []string{"score codes.json", "fit codes.json", "impute codes.json", "learn --start codes.json",
		"validate --start codes.json --keep-arcs --target ward"} {
		args := strings.Fields(command + " codes.csv")
		if got, want := succeed(t, args...).stdout, succeed(t, append(args, "--kind", "categorical")...).stdout; got != want {
			t.Errorf("credence %s gave %.300q, and with --kind categorical %.300q", command, got, want)
		}
	}
}
