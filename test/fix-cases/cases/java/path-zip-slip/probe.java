import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new ArchiveController();
        var benign = List.of(call(() -> app.unpack(zip("docs/a.txt"))), exists("unpacked/docs/a.txt"));
        call(() -> app.unpack(zip("../out/m.txt")));
        report(benign, exists("out"));
    }
}
