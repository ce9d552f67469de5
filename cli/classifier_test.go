package cli

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/credence-bn/credence/engine/testkit"
)

const tickets = "label,text\nbilling,refund invoice refund\nbilling,refund refund card\nbilling,refund fee\naccount,password login refund\n"

type classifierScores struct {
	Accuracy, Cases float64
	Confident       struct{ Share, Accuracy float64 }
}

// trainedModel runs text train or naive train, and returns the model's path.
func trainedModel(t *testing.T, command, data string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model")
	succeed(t, append([]string{command, "train", data, "-o", path}, flags...)...)
	return path
}

// printedColumn runs a command that prints CSV, and returns one of its columns.
func printedColumn(t *testing.T, name string, args ...string) []string {
	t.Helper()
	rows := testkit.Must(csv.NewReader(strings.NewReader(strings.TrimPrefix(succeed(t, args...).stdout, "\ufeff"))).ReadAll())
	var cells []string
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return cells
}

func TestTextMultinomialIsThePlainFormula(t *testing.T) {
	model := trainedModel(t, "text", file(t, "tickets.csv", tickets), "--model", "multinomial")
	texts := file(t, "new.txt", "refund refund refund password login\r\n\r\nRefund, refund, refund: \"password login zebra\r\n")
	for i, cell := range printedColumn(t, "P(billing)", "text", "classify", model, texts) {
		if want := []float64{.68976, .75, .68976}[i]; math.Abs(testkit.Must(strconv.ParseFloat(cell, 64))-want) > 1e-5 {
			t.Errorf("line %d: %s, want %v", i+1, cell, want)
		}
	}
	if got := printedColumn(t, "predicted", "text", "classify", model, texts, "--threshold", "0.7"); !slices.Equal(got, []string{"", "billing", ""}) {
		t.Errorf("above the threshold: %q", got)
	}
}

func TestTextCorporaNeedNoFlags(t *testing.T) {
	for name, content := range map[string]string{
		"named.csv":    "text,label\n我要退款,billing\n无法登录,account\n",
		"unusual.csv":  "topic,说了什么\nbilling,我要退款退款\naccount,无法登录登录\n",
		"extra.csv":    "id,message,team\n1,我要退款 please,billing\n2,无法登录 again,account\n3,请 帮 我 退款,billing\n",
		"sms":          "billing\t\"我要退款\naccount\t无法登录\nbilling\t请退款给我\naccount\t登录不了啊\n",
		"numbered.csv": "class,review\nbilling,我要退款\naccount,无法登录\n,没有标签\n",
	} {
		model := trainedModel(t, "text", file(t, name, content))
		if got := printedColumn(t, "predicted", "text", "classify", model, file(t, "new.csv", "text\n怎么退款\n怎么登录\n")); !slices.Equal(got, []string{"billing", "account"}) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestTextRankingOutlastsRounding(t *testing.T) {
	model := trainedModel(t, "text", file(t, "xy.csv", "label,text\nA,x x\nB,y y\n"), "--model", "multinomial")
	lines := []string{"y", strings.Repeat("x ", 900) + "z", "x", strings.Repeat("x ", 901) + "z"}
	got := printedColumn(t, "text", "text", "classify", model, file(t, "new", strings.Join(lines, "\n")), "--rank", "a", "--top", "75%")
	if !slices.Equal(got, []string{lines[3], lines[1], lines[2]}) {
		t.Errorf("got %.20q", got)
	}
}

func TestTextEvaluateMatchesClassesByName(t *testing.T) {
	model := trainedModel(t, "text", file(t, "tickets.csv", tickets))
	test := file(t, "test.csv", "label,text\nAccount,password login\nbilling,invoice fee\nsales,discount\n,fee\n")
	got := summary[classifierScores](t, "text", "evaluate", model, test, "--threshold", "0.8")
	if got.Cases != 3 || got.Accuracy != 2./3 || got.Confident.Share != 1./3 || got.Confident.Accuracy != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestTextLearnsFromUnlabelledTexts(t *testing.T) {
	model := trainedModel(t, "text", file(t, "xy.csv", "label,text\nA,x x\nB,y y\n"), "--unlabelled", file(t, "more.txt", "x x p\ny y q\n"))
	if got := printedColumn(t, "predicted", "text", "classify", model, file(t, "new.txt", "q\np\n")); !slices.Equal(got, []string{"B", "A"}) {
		t.Errorf("got %q", got)
	}
}

func TestClassifiersRefuse(t *testing.T) {
	corpus, out := file(t, "tickets.csv", tickets), file(t, "out", "kept")
	model := trainedModel(t, "text", corpus)
	cut := file(t, "cut.model", string(testkit.Must(os.ReadFile(model))[:60]))
	refuse(t, []string{"text", "train", file(t, "one.csv", "label,text\nA,x\nA,y\n"), "-o", out}, "one.csv", "two classes")
	refuse(t, []string{"text", "train", corpus, "-o", out, "--classic"}, "leave no words")
	refuse(t, []string{"text", "train", corpus, "-o", out, "--smoothing=-1"}, "smoothing")
	refuse(t, []string{"text", "train", corpus, "-o", corpus}, "also an input")
	refuse(t, []string{"text", "train", file(t, "two.csv", "a,b,text\nx,p,hi\ny,q,ho\nx,q,hu\n"), "-o", out}, "--label")
	refuse(t, []string{"text", "classify", cut, corpus, "-o", out}, "cut.model", "cut short")
	refuse(t, []string{"text", "classify", corpus, model, "-o", out}, "tickets.csv", "not a classifier")
	refuse(t, []string{"text", "classify", model, corpus, "-o", out, "--rank", "sales"}, "sales", "billing")
	refuse(t, []string{"text", "classify", model, corpus, "-o", out, "--threshold", "80"}, "from 0 to 1")
	refuse(t, []string{"text", "evaluate", model, file(t, "other.csv", "label,text\nA,x\nB,y\n")}, "not the model's classes")
	refuse(t, []string{"naive", "classify", model, corpus, "-o", out}, "is a text model")
	if got := string(testkit.Must(os.ReadFile(out))); got != "kept" {
		t.Errorf("a failure left %q", got)
	}
}

func TestNaiveValidationHoldsRowsAndBinsOut(t *testing.T) {
	data, rng := "noise,serial,class\n", testkit.Rand(1)
	for row := range 200 {
		data += fmt.Sprintf("%v,s%d,%c\n", rng.Float64(), row/2, 'a'+row%2)
	}
	// The other row of a serial is always of the other class, so a model that has not seen a row is misled.
	if got := summary[classifierScores](t, "naive", "validate", file(t, "d.csv", data), "--use", "serial", "--numbers", "bins"); got.Cases != 200 || got.Accuracy > .2 {
		t.Errorf("got %+v", got)
	}
}

func TestNaiveReadsAbsentColumnsAndNewStatesAsGaps(t *testing.T) {
	model := trainedModel(t, "naive", file(t, "d.csv", "size,sky,class\n1.5,sun,a\n2.5,sun,a\n2,rain,a\n8.5,rain,b\n9.5,rain,b\n"))
	for data, want := range map[string]string{"SKY,size\nfog,9.1\nsnow,2.2\n": "ba", "size,more\n1.8,x\n9.3,y\n": "ab", "sky,more\nrain,x\nsun,y\n": "ba"} {
		if got := strings.Join(printedColumn(t, "predicted", "naive", "classify", model, file(t, "new.csv", data)), ""); got != want {
			t.Errorf("%q: %s, want %s", data, got, want)
		}
	}
}

func TestNaiveOnPlayTennis(t *testing.T) {
	net := filepath.Join(t.TempDir(), "tennis.bif")
	model := trainedModel(t, "naive", testkit.Data(t, "tables", "weather.nominal.arff"), "-m", "0", "--network", net)
	day := file(t, "day.csv", "outlook,temperature,humidity,windy\nsunny,cool,high,TRUE\n")
	if got := printedColumn(t, "P(no)", "naive", "classify", model, day); !strings.HasPrefix(got[0], "0.795") {
		t.Errorf("P(no) = %s", got)
	}
	for play, want := range map[string]float64{"yes": .0053, "no": .0206} {
		answer := summary[struct {
			Log float64 `json:"log_evidence"`
		}](t, "query", net, "-e", "outlook=sunny", "-e", "temperature=cool", "-e", "humidity=high", "-e", "windy=TRUE", "-e", "play="+play)
		if got := math.Exp(answer.Log); math.Abs(got-want) > 5e-5 {
			t.Errorf("the joint probability of %s is %v, want %v", play, got, want)
		}
	}
}

func TestTextAccuracyOnPublicCorpora(t *testing.T) {
	for name, least := range map[string]classifierScores{"waimai_10k.csv": {Accuracy: .88, Cases: 11987}, "SMSSpamCollection": {Accuracy: .98, Cases: 5574}} {
		if got := summary[classifierScores](t, "text", "validate", testkit.Data(t, "text", name)); got.Accuracy < least.Accuracy || got.Cases != least.Cases {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
