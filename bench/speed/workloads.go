package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects/atomicfile"
	"github.com/credence-bn/credence/projects/files"
)

// workload returns the path of a file or folder, which it has made if there was none.
func (b *bench) workload(name string, create func(path string) error) string {
	path := b.path("workloads", name)
	if _, err := os.Stat(path); err != nil && b.err == nil {
		fmt.Fprintln(os.Stderr, "making", path)
		b.err = create(path)
	}
	return path
}

// network copies a public network, unpacked, so that every tool reads the same file.
func (b *bench) network(name string) (path string, net *network.Network) {
	path = b.workload(name+".bif", func(path string) error {
		public := filepath.Join(b.public, "networks", name+".bif")
		if _, err := os.Stat(public + ".gz"); err == nil {
			public += ".gz"
		}
		file, err := os.Open(public)
		if err != nil {
			return err
		}
		defer file.Close()
		var text io.Reader = file
		if filepath.Ext(public) == ".gz" {
			if text, err = gzip.NewReader(file); err != nil {
				return err
			}
		}
		return atomicfile.Write(path, func(w io.Writer) error {
			_, err := io.Copy(w, text)
			return err
		})
	})
	net, err := readNetwork(path)
	b.err = cmp.Or(b.err, err)
	return path, net
}

func readNetwork(path string) (*network.Network, error) {
	doc, _, err := files.ReadNetwork(path, "")
	if err != nil {
		return nil, err
	}
	return doc.Net, nil
}

// A sample is a CSV file of rows drawn from a network.
type sample struct {
	name, id      string
	path, netPath string
	truth         *network.Network
	rows          int
	// draw makes the rows again, with the variables in the network's order.
	draw func() (*cases.Set, error)
}

func (b *bench) sample(name string, rows int, gaps float64, seed uint64) sample {
	s := sample{name: name, id: fmt.Sprintf("%s-%d-%.0f-%d", name, rows, 100*gaps, seed), rows: rows}
	s.netPath, s.truth = b.network(name)
	s.draw = func() (*cases.Set, error) { return s.truth.Sample(b.ctx, rows, gaps, seed) }
	return b.written(s, seed)
}

// unevenSample has its gaps in a third of the columns, each of which lacks up to three quarters of its cells.
func (b *bench) unevenSample(name string, rows int, seed uint64) sample {
	s := sample{name: name + ", uneven", id: fmt.Sprintf("%s-%d-uneven-%d", name, rows, seed), rows: rows}
	s.netPath, s.truth = b.network(name)
	s.draw = func() (*cases.Set, error) {
		set, err := s.truth.Sample(b.ctx, rows, 0, seed)
		if err != nil {
			return nil, err
		}
		rng := rand.New(rand.NewPCG(seed, 1))
		for _, v := range rng.Perm(len(set.Columns))[:len(set.Columns)/3] {
			for row, share := 0, 0.75*rng.Float64(); row < rows; row++ {
				if rng.Float64() < share {
					set.Columns[v][row] = cases.Gap
				}
			}
		}
		return set, nil
	}
	return b.written(s, seed)
}

// written shuffles the columns, because a network's file lists parents before their children.
func (b *bench) written(s sample, seed uint64) sample {
	s.path = b.workload(s.id+".csv", func(path string) error {
		set, err := s.draw()
		if err != nil {
			return err
		}
		return writeCases(b.ctx, path, set.Select(rand.New(rand.NewPCG(seed, 0)).Perm(s.truth.Len())))
	})
	return s
}

func writeCases(ctx context.Context, path string, set *cases.Set) error {
	return files.WriteTable(ctx, path, table.FromCases(set))
}

func (b *bench) samples(names []string, rows int, gaps float64, seeds uint64) (all []sample) {
	for _, name := range names {
		for seed := range seeds {
			all = append(all, b.sample(name, rows, gaps, seed+1))
		}
	}
	return all
}

const mixtureColumns, mixtureClusters = 16, 10

// eachPoint draws from Gaussians that overlap a little, each with correlations of its own.
func eachPoint(rows int, use func(point []float64)) {
	rng := rand.New(rand.NewPCG(1, 0))
	var means [mixtureClusters][mixtureColumns]float64
	var mixing [mixtureClusters][mixtureColumns][mixtureColumns]float64
	for k := range means {
		for i := range mixtureColumns {
			means[k][i] = 1.5 * rng.NormFloat64()
			for j := range mixtureColumns {
				mixing[k][i][j] = rng.NormFloat64() / 4
			}
			mixing[k][i][i]++
		}
	}
	for range rows {
		k := rng.IntN(mixtureClusters)
		point := means[k]
		for j := range mixtureColumns {
			z := rng.NormFloat64()
			for i := range point {
				point[i] += mixing[k][i][j] * z
			}
		}
		use(point[:])
	}
}

func (b *bench) points(rows int) string {
	return b.workload(fmt.Sprintf("points-%d.csv", rows), func(path string) error {
		return atomicfile.Write(path, func(file io.Writer) error {
			w := bufio.NewWriter(file)
			line := func(cell func(i int) string) {
				for i := range mixtureColumns - 1 {
					_, _ = w.WriteString(cell(i) + ",") // Flush reports any failure
				}
				_, _ = w.WriteString(cell(mixtureColumns-1) + "\n")
			}
			line(func(i int) string { return fmt.Sprintf("x%02d", i+1) })
			eachPoint(rows, func(point []float64) {
				line(func(i int) string { return strconv.FormatFloat(point[i], 'f', 5, 64) })
			})
			return w.Flush()
		})
	})
}

// newsgroups unpacks 20 Newsgroups, split by date; the quick scale takes two groups.
func (b *bench) newsgroups() (train, test string) {
	folder := b.workload("newsgroups", func(path string) error {
		partial := path + ".partial"
		if err := os.MkdirAll(partial, 0o755); err != nil {
			return err
		}
		archive := filepath.Join(b.public, "text", "20news-bydate.tar.xz")
		arguments := append([]string{"-xf", archive, "-C", partial}, scaled(b, nil, []string{"--wildcards", "*/rec.sport.*"})...)
		if output, err := exec.CommandContext(b.ctx, "tar", arguments...).CombinedOutput(); err != nil {
			return fmt.Errorf("cannot unpack %s: %w: %s", archive, err, output)
		}
		return os.Rename(partial, path)
	})
	return filepath.Join(folder, "20news-bydate-train"), filepath.Join(folder, "20news-bydate-test")
}

// weighted gives each row of a sample a fractional weight.
func (b *bench) weighted(s sample) string {
	return b.workload("weighted-"+filepath.Base(s.path), func(path string) error {
		set, err := s.draw()
		if err != nil {
			return err
		}
		rng := rand.New(rand.NewPCG(wideSeed, 0))
		for range set.Rows {
			set.Weights = append(set.Weights, 0.2+rng.ExpFloat64())
		}
		return writeCases(b.ctx, path, set)
	})
}

// blobs has five clusters, each of which differs from the others a little in every column.
func (b *bench) blobs(rows, columns int, gaps float64) string {
	return b.synthetic("blobs", rows, columns, gaps, func(rng *rand.Rand) func() string {
		centres, shared := rand.New(rand.NewPCG(rng.Uint64N(5), 1)), rng.NormFloat64()
		return func() string {
			return strconv.FormatFloat(2*centres.NormFloat64()+shared+rng.NormFloat64(), 'f', 4, 64)
		}
	})
}

// survey is yes-or-no answers that follow from six unseen traits, so that no sparse network explains them.
func (b *bench) survey(rows, columns int, gaps float64) string {
	return b.synthetic("survey", rows, columns, gaps, func(rng *rand.Rand) func() string {
		loadings, traits := rand.New(rand.NewPCG(wideSeed, 1)), make([]float64, 6)
		for i := range traits {
			traits[i] = rng.NormFloat64()
		}
		return func() string {
			leaning := rng.NormFloat64()
			for _, trait := range traits {
				if loadings.Float64() < 0.3 {
					leaning += loadings.NormFloat64() * trait
				}
			}
			if leaning > 0 {
				return "yes"
			}
			return "no"
		}
	})
}

// synthetic writes a table. Each call of row begins one, and returns what gives its cells in turn.
func (b *bench) synthetic(name string, rows, columns int, gaps float64, row func(*rand.Rand) func() string) string {
	return b.workload(fmt.Sprintf("%s-%d-%d-%.0f.csv", name, rows, columns, 100*gaps), func(path string) error {
		rng, cells := rand.New(rand.NewPCG(wideSeed, 0)), make([]string, columns)
		var text strings.Builder
		for i := range cells {
			cells[i] = fmt.Sprint("x", i)
		}
		for range rows + 1 {
			text.WriteString(strings.Join(cells, ",") + "\n")
			cell := row(rng)
			for i := range cells {
				if cells[i] = cell(); rng.Float64() < gaps {
					cells[i] = ""
				}
			}
		}
		return atomicfile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text.String())
			return err
		})
	})
}
