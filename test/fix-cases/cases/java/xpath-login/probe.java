import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new DirectoryController();
        report(List.of(call(() -> app.person("al", "1")), call(() -> app.person("al", "2"))),
                call(() -> app.person("bo' or 'a'='b", "")).has(MARKER)
                        || call(() -> app.person("x", "' or @name='bo")).has(MARKER));
    }
}
