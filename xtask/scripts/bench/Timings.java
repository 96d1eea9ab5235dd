import java.io.File;
import java.util.logging.LogManager;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.Version;
import weka.core.converters.CSVLoader;

/** Times J48 on one table. The protocol is in xtask/src/bench/runner.rs. */
public class Timings {
    static final int MOST_RUNS = 5;
    static final double ENOUGH_SECONDS = 3;

    public static void main(String[] arguments) throws Exception {
        LogManager.getLogManager().reset();
        CSVLoader loader = new CSVLoader();
        loader.setSource(new File(arguments[2]));
        Instances table = loader.getDataSet();
        table.setClassIndex(table.numAttributes() - 1);

        J48 tree = new J48();
        double fastest = Double.POSITIVE_INFINITY;
        double spent = 0;
        for (int run = 0; run < MOST_RUNS && spent < ENOUGH_SECONDS; run++) {
            long start = System.nanoTime();
            tree.buildClassifier(table);
            double seconds = (System.nanoTime() - start) / 1e9;
            fastest = Math.min(fastest, seconds);
            spent += seconds;
        }
        System.out.println("{\"version\":\"%s\",\"figures\":{\"fit\":%s,\"size\":%s}}"
                .formatted(Version.VERSION, fastest, tree.measureNumLeaves()));
        System.in.readAllBytes();
    }
}
