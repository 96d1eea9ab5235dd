import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.LogManager;
import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.rules.OneR;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.Version;

/** Answers parity questions with Weka. The protocol is in xtask/src/parity/references.rs. */
public class References {
    /** A J48 that shows its tree, whose printed form rounds thresholds and counts. */
    static class OpenJ48 extends J48 {
        ClassifierTree root() {
            return m_root;
        }
    }

    public static void main(String[] arguments) throws Exception {
        LogManager.getLogManager().reset();
        long seconds = Long.parseLong(arguments[1]);
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] question = line.split("\t", -1);
            Instances training = read(question[2]);
            Instances scored = read(question[3]);
            var task = new FutureTask<>(() -> answer(question[0], question[1], training, scored));
            Files.writeString(Path.of(question[4]), within(seconds, task));
        }
    }

    static String within(long seconds, FutureTask<String> task) throws InterruptedException {
        Thread worker = new Thread(task);
        worker.setDaemon(true);
        worker.start();
        try {
            return task.get(seconds, TimeUnit.SECONDS);
        } catch (TimeoutException late) {
            return "{\"refusal\":\"did not finish in " + seconds + " s\"}";
        } catch (ExecutionException failure) {
            String reason = String.valueOf(failure.getCause().getMessage()).replaceAll("[\"\\\\\\s]", " ");
            return "{\"refusal\":\"" + reason + "\"}";
        }
    }

    static Instances read(String path) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(path));
        DoubleBuffer numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
        int rows = (int) numbers.get();
        int columns = (int) numbers.get();
        ArrayList<Attribute> attributes = new ArrayList<>();
        for (int column = 0; column < columns; column++) {
            List<String> levels = IntStream.range(0, (int) numbers.get()).mapToObj(String::valueOf).toList();
            String name = String.valueOf(column);
            attributes.add(levels.isEmpty() ? new Attribute(name) : new Attribute(name, levels));
        }
        Instances table = new Instances("table", attributes, rows);
        table.setClassIndex(columns - 1);
        for (int row = 0; row < rows; row++) {
            double[] cells = new double[columns];
            numbers.get(cells);
            table.add(new DenseInstance(1, cells));
        }
        return table;
    }

    static String answer(String program, String options, Instances training, Instances scored) throws Exception {
        AbstractClassifier model = switch (program) {
            case "J48" -> new OpenJ48();
            case "OneR" -> new OneR();
            case "NaiveBayes" -> new NaiveBayes();
            default -> throw new IllegalArgumentException(program);
        };
        model.setOptions(Utils.splitOptions(options));
        model.buildClassifier(training);

        List<String> probabilities = new ArrayList<>();
        for (Instance row : scored) {
            probabilities.add(Arrays.toString(model.distributionForInstance(row)).replace("NaN", "null"));
        }
        List<String> nodes = new ArrayList<>();
        if (model instanceof OpenJ48 j48) {
            addNodes(j48.root(), training, nodes);
        }
        String rule = model instanceof OneR ? rule(model.toString()) : null;
        return "{\"version\":\"Weka %s\",\"nodes\":%s,\"rule\":%s,\"probabilities\":%s}"
                .formatted(Version.VERSION, nodes, rule, probabilities);
    }

    /** Appends a subtree, parents first, and returns its root's position. */
    static int addNodes(ClassifierTree tree, Instances training, List<String> nodes) {
        int position = nodes.size();
        nodes.add(null);
        double[] counts = IntStream.range(0, training.numClasses())
                .mapToDouble(tree.getLocalModel().distribution()::perClass)
                .toArray();
        String split = "";
        if (!tree.isLeaf()) {
            List<Integer> children = new ArrayList<>();
            for (ClassifierTree child : tree.getSons()) {
                children.add(addNodes(child, training, nodes));
            }
            C45Split test = (C45Split) tree.getLocalModel();
            Double cut = training.attribute(test.attIndex()).isNumeric() ? test.splitPoint() : null;
            List<Integer> branches = IntStream.range(0, children.size()).boxed().toList();
            split = ",\"children\":%s,\"test\":{\"column\":%s,\"cut\":%s,\"branches\":%s}"
                    .formatted(children, test.attIndex(), cut, branches);
        }
        nodes.set(position, "{\"counts\":" + Arrays.toString(counts) + split + "}");
        return position;
    }

    /** OneR prints its column, then a line for each level or interval, such as "< 2.45 -> 0". */
    static String rule(String printed) {
        List<String> cuts = printed.lines()
                .map(String::strip)
                .filter(line -> line.startsWith("< "))
                .map(line -> line.split("\\s+")[1])
                .toList();
        String column = printed.substring(0, printed.indexOf(':'));
        return "{\"column\":%s,\"cuts\":%s}".formatted(column, cuts);
    }
}
