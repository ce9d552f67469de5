package cli

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/credence-bn/credence/engine/testkit"
)

// inFolder moves the test to a fresh folder that holds these files.
func inFolder(t *testing.T, contents map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range contents {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func folderContents() map[string]string {
	contents := map[string]string{}
	for _, entry := range testkit.Must(os.ReadDir(".")) {
		contents[entry.Name()] = string(testkit.Must(os.ReadFile(entry.Name())))
	}
	return contents
}

func TestANetworkFitsTheEncodedFileThatItWasLearnedFrom(t *testing.T) {
	gbk := func(text string) string { return testkit.Must(simplifiedchinese.GBK.NewEncoder().String(text)) }
	inFolder(t, map[string]string{"gbk.csv": gbk("吸烟,x\n" + strings.Repeat("是,a\n否,b\n", 9))})
	type score struct {
		Log float64 `json:"log_likelihood"`
	}
	want := summary[score](t, "learn", "gbk.csv", "--encoding", "gbk", "-o", "utf8.net")
	if err := os.WriteFile("gbk.net", []byte(gbk(folderContents()["utf8.net"])), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, net := range []string{"utf8.net", "gbk.net"} {
		if got := summary[score](t, "score", net, "gbk.csv", "--encoding", "gbk"); math.Abs(got.Log-want.Log) > 1e-9 {
			t.Errorf("%s scores %v, want %v", net, got.Log, want.Log)
		}
	}
}

func TestAMistakeIsOneLineAndWritesNothing(t *testing.T) {
	inFolder(t, map[string]string{"bare.csv": "1.5,2\n2.5,1\n4,7\n", "texts.csv": tickets, "more.txt": "refund\n", "work.credence": "PK"})
	succeed(t, "example", "asia")
	succeed(t, "text", "train", "texts.csv", "-o", "texts.model")
	succeed(t, "naive", "train", "asia.csv", "-o", "naive.json")
	succeed(t, "cluster", "bare.csv", "-k", "1", "--save", "mixture.json", "--plot", "plot.png")
	before := len(folderContents())
	for command, cause := range map[string]string{
		"inspect texts.model":                                    "is a text model",
		"query naive.json":                                       "is a naive Bayes model",
		"score mixture.json bare.csv":                            "is a mixture",
		"assign texts.model bare.csv":                            "is a text model",
		"text classify naive.json more.txt":                      "is a naive Bayes model",
		"naive evaluate texts.model asia.csv":                    "is a text model",
		"learn work.credence":                                    "is a project",
		"learn plot.png":                                         "not a text file",
		"fit asia.csv asia.bif":                                  "this place takes a network",
		"query asia.bif -e Smoker=yes Dyspnoea=yes":              "put -e before",
		"query asia.bif Smokr":                                   "its variables are VisitToAsia, Smoker",
		"learn asia.csv --weights survey":                        "no column holds the survey weights",
		"score asia.bif bare.csv":                                "the columns are V1, V2",
		"learn asia.bif":                                         "extension of a network",
		"lern bare.csv -o x.bif":                                 "neither a command nor a file",
		"learn":                                                  "credence learn --help",
		"learn bare.csv --threads -1":                            "--threads",
		"sample asia.bif -n -1":                                  "number of rows",
		"sample asia.bif -o other.bif":                           "data can be written as",
		"sample asia.bif -o --json":                              "a file to write is needed",
		"convert asia.bif ./asia.bif":                            "also an input",
		"cluster bare.csv --plot a.svg -o a.json":                "data can be written as",
		"cluster bare.csv -o a.csv --plot a.jpg":                 "name of a picture",
		"cluster bare.csv -o a.csv --save ./a.csv":               "two results",
		"cluster bare.csv -o - --json":                           "--json needs -o",
		"text train texts.csv -o -":                              "a file to write is needed",
		"text train texts.csv --unlabelled more.txt -o more.txt": "also an input",
	} {
		got := credence(t, strings.Fields(command)...)
		if got.status == 0 || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, cause) {
			t.Errorf("credence %s: got %+v, want one line with %q", command, got, cause)
		}
	}
	if after := len(folderContents()); after != before {
		t.Errorf("there were %d files, and now %d", before, after)
	}
}

func TestSharedFlagsSuitEveryCommand(t *testing.T) {
	inFolder(t, nil)
	succeed(t, "example", "tennis")
	for _, command := range []string{"inspect tennis.csv", "score tennis.bif tennis.csv", "convert tennis.bif t.NET", "convert tennis.csv t.xlsx", "query tennis.bif"} {
		shared := strings.Fields("--seed 7 --threads 100 --encoding utf-8")
		if got := summary[map[string]any](t, append(strings.Fields(command), shared...)...); len(got) == 0 {
			t.Errorf("credence %s printed no keys", command)
		}
	}
}

func TestHelpSpellsOutTheChoices(t *testing.T) {
	help := strings.Join(strings.Fields(succeed(t, "help", "learn").stdout), " ")
	for _, want := range []string{"order, hc, tabu, k2, pc, tree, tan", "em-per-candidate", "--threads"} {
		if !strings.Contains(help, want) {
			t.Errorf("learn's help lacks %q", want)
		}
	}
}

func TestTinyCorporaAreReadWithOrWithoutAHeader(t *testing.T) {
	for _, corpus := range []string{
		"refund-request,billing\nlogin-trouble,account\n",
		"message text,class label\nrefund please,billing\nlogin fails,account\n",
		"评论内容,情感类别\nrefund please,billing\nlogin fails,account\n",
		"account,login password login\nbilling,refund invoice\nbilling,refund card\nbilling,refund fee\n",
	} {
		model := trainedModel(t, "text", file(t, "corpus.csv", corpus))
		got := strings.Fields(succeed(t, "text", "classify", model, file(t, "new.csv", "refund\n")).stdout)
		if !strings.HasSuffix(got[0], "confidence,P(account),P(billing)") || !slices.Equal(strings.Split(got[1], ",")[:2], []string{"refund", "billing"}) {
			t.Errorf("%q gave %q", corpus, got)
		}
	}
}
