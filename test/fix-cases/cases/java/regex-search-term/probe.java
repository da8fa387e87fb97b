import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new WordController();
        report(List.of(call(() -> app.words("te")), call(() -> app.words("x"))),
                call(() -> app.words("x|.*")).has(MARKER));
    }
}
