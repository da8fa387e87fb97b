import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new JobController();
        var benign = List.of(call(() -> app.count("copies: 3\nnote: soon")));
        call(() -> app.count("note: !!java.io.FileOutputStream [made.txt]"));
        report(benign, exists("made.txt"));
    }
}
