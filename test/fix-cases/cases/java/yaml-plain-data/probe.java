import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new ConfigController();
        var benign = List.of(call(() -> app.parse("a: [1, two]\nb: {c: true}")));
        call(() -> app.parse("a: !!java.io.FileOutputStream [made.txt]"));
        report(benign, exists("made.txt"));
    }
}
