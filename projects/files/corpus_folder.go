package files

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
)

// maxDocumentBytes is the size of the largest document in a folder.
const maxDocumentBytes = 64 << 20

func readCorpusFolder(ctx context.Context, root, encoding string) (*table.Table, error) {
	documents, classes, err := listCorpus(ctx, root)
	if err != nil {
		return nil, err
	}
	const chunk = 64
	buffers := make([]bytes.Buffer, parallel.Workers())
	err = parallel.For(ctx, parallel.Chunks(len(documents), chunk), func(worker, part int) error {
		for i, end := parallel.Span(len(documents), chunk, part); i < end; i++ {
			path := root + string(filepath.Separator) + documents[i].name
			content, err := readDocument(path, &buffers[worker])
			if err != nil {
				return unreadable(filepath.Clean(path), err)
			}
			d, err := decodeDocument(content, encoding)
			if err != nil {
				return err
			}
			d.name, d.label = documents[i].name, documents[i].label
			documents[i] = d
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	notes, err := strayNotes(root, documents)
	if err != nil {
		return nil, err
	}
	isBinary := func(d document) bool { return d.binary }
	if first, all := slices.IndexFunc(documents, isBinary), len(documents); first >= 0 {
		example := filepath.Join(root, documents[first].name)
		documents = slices.DeleteFunc(documents, isBinary)
		notes = append(notes, i18n.T("Files that are not plain text were left out: %d, such as %s.", all-len(documents), example))
	}
	if len(documents) == 0 {
		return nil, i18n.Errorf("%s: the folder holds no files of plain text", root)
	}
	names, labels, texts := make([]string, len(documents)), make([]cases.State, len(documents)), make([]string, len(documents))
	for i, d := range documents {
		names[i], labels[i], texts[i] = d.name, d.label, d.text
	}
	columns := []*table.Column{table.TextColumn("file", names), table.CategoricalColumn("label", classes, labels), table.TextColumn("text", texts)}
	if len(classes) == 0 {
		columns = slices.Delete(columns, 1, 2)
	}
	return table.New(columns...).WithNotes(notes...), nil
}

// listCorpus names the documents, in order, and the classes. Folders with no files are not classes.
func listCorpus(ctx context.Context, root string) (documents []document, classes []string, err error) {
	loose, folders, err := listFolder(root, "", true)
	if err != nil {
		return nil, nil, err
	} else if len(folders) > cases.MaxStates {
		return nil, nil, i18n.Errorf("%s: it holds more than %d folders, too many to be classes", root, cases.MaxStates)
	}
	names := make([][]string, len(folders))
	err = parallel.For(ctx, len(folders), func(_, i int) error {
		for queue := []string{folders[i]}; len(queue) > 0; queue = queue[1:] {
			files, inner, err := listFolder(root, queue[0]+"/", false)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			names[i], queue = append(names[i], files...), append(queue, inner...)
		}
		return nil
	})
	for i, files := range names {
		documents = slices.Grow(documents, len(files))
		for _, name := range files {
			documents = append(documents, document{name: name, label: cases.State(len(classes))})
		}
		if len(files) > 0 {
			classes = append(classes, folders[i])
		}
	}
	for _, name := range loose {
		documents = append(documents, document{name: name, label: cases.Gap})
	}
	return documents, classes, err
}

// listFolder lists what a folder holds, each name after the prefix, without the files that systems leave
// about. Links to files count; links to folders only if asked, since they can form a loop.
func listFolder(root, prefix string, linkedFolders bool) (files, folders []string, err error) {
	path := filepath.Join(root, prefix)
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		if name[0] == '.' || strings.HasPrefix(name, "~$") || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name) {
			continue
		}
		if mode&fs.ModeSymlink != 0 {
			if info, err := os.Stat(filepath.Join(path, name)); err != nil {
				return nil, nil, unreadable(filepath.Join(path, name), err)
			} else if linkedFolders || !info.IsDir() {
				mode = info.Mode()
			}
		}
		if mode.IsDir() {
			folders = append(folders, prefix+name)
		} else if mode.IsRegular() {
			files = append(files, prefix+name)
		}
	}
	return files, folders, nil
}

// readDocument returns a file's bytes, until the buffer is next used.
func readDocument(path string, buffer *bytes.Buffer) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // the flag spares four system calls
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffer.Reset()
	if _, err = buffer.ReadFrom(io.LimitReader(file, maxDocumentBytes+1)); buffer.Len() > maxDocumentBytes {
		err = i18n.Errorf("a document may be at most %d MB", maxDocumentBytes>>20)
	}
	return buffer.Bytes(), err
}
