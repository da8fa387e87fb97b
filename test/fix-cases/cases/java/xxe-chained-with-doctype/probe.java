import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var secret = write("m.txt", MARKER).toUri();
        var app = new FeedController();
        report(List.of(call(() -> app.title("<a>news</a>")), call(() -> app.title("<!DOCTYPE a [<!ENTITY c 'Co'>]><a>&c;</a>"))),
                call(() -> app.title("<!DOCTYPE a [<!ENTITY m SYSTEM '" + secret + "'>]><a>&m;</a>")).has(MARKER));
    }
}
