#include "app/runs/chain.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/workspace.hpp"
#include "core/base/random.hpp"
#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"
#include "gpu/runtime/device.hpp"
#include "tests/support/checks.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/image_panel.hpp"

#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <malloc.h>

namespace phasor::test {
namespace {

using testing::HasSubstr;

/// A user who never waits.
class RestlessUser {
public:
    void act() {
        MainWindow& window = driver.window;
        if (const int roll = below(100); roll < 45) {
            drag();
        } else if (roll < 55) {
            QTest::keyClick(&window, Qt::Key_Escape);
        } else if (roll < 61) {
            driver.part<QTabBar>("engines").setCurrentIndex(std::array{0, 1, 4, 5}.at(below(4)));
        } else if (roll < 71) {
            window.files().open(any_input());
        } else if (roll < 79) {
            QTest::keyClick(&window, roll % 2 == 0 ? Qt::Key_Z : Qt::Key_Y, Qt::ControlModifier);
        } else if (roll < 88) {
            auto& layers = *driver.part<ImagePanel>().findChild<QTabBar*>();
            layers.setCurrentIndex(below(std::max(layers.count(), 1)));
        } else if (roll < 93) {
            driver.view().zoom_by(random_.uniform(0.3, 3));
        } else if (roll < 98) {
            QTest::mouseClick(&driver.view(), Qt::LeftButton, {},
                              {below(driver.view().width()), below(driver.view().height())});
        } else {
            MainWindow closed_while_busy;
            closed_while_busy.files().open(any_input());
            QTest::qWait(below(30));
        }
        QTest::qWait(below(12));
    }

    WindowDriver driver;

private:
    int below(int count) { return static_cast<int>(random_.uniform(0, count)) % count; }

    QString any_input() {
        const std::array inputs{"preset:facets",  "preset:all-sky", "preset:stripmap", "preset:scansar",
                                "preset:masking", "preset:fmcw",    "preset:volcano",  "preset:fault",
                                "absent.uvfits",  "preset:nothing"};
        return inputs.at(below(inputs.size()));
    }

    void drag() {
        auto sliders = driver.window.workspace().form().findChildren<QSlider*>();
        sliders.removeIf([](const QSlider* slider) { return !slider->isVisible() || !slider->isEnabled(); });
        if (!sliders.isEmpty()) {
            QSlider& slider = *sliders[below(static_cast<int>(sliders.size()))];
            slider.setValue(slider.value() + (below(2) == 0 ? -1 : 1) * (1 + below(1 + slider.maximum() / 20)));
        }
    }

    Random random_{2};
};

/// The screen shows what a fresh engine makes of the form's recipe, or says that it does not.
void expect_nothing_stale(WindowDriver& driver) {
    const auto& shown = driver.window.shown();
    if (!shown || shown->recipe != driver.window.workspace().form().recipe()) {
        EXPECT_NE(driver.banner(), "");
        return;
    }
    const Layer& on_screen = driver.view().figure().layer;
    EXPECT_EQ(on_screen.raster, shown->result.layer(on_screen.name).raster) << on_screen.name;
    Progress progress;
    const Result fresh = find_engine(shown->recipe.engine).make()->run(settings_of(shown->recipe), progress);
    const Statistics& wanted = fresh.layers.front().statistics;
    const Statistics& found = shown->result.layers.front().statistics;
    EXPECT_EQ(found.count, wanted.count) << shown->recipe.title;
    EXPECT_NEAR(found.rms(), wanted.rms(), 1e-3 * wanted.rms()) << shown->recipe.title;
}

/// Without the blocks that wait in the pool, which a limit makes it give up.
double heap_in_use() {
    const LimitScope nothing_spare({0, true});
    static std::size_t mebibytes = 900;
    const Buffer<std::byte, Cpu> of_a_new_size((mebibytes += 2) << 20U);
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd - of_a_new_size.bytes());
}

TEST(Endurance, TwoThousandRandomActionsLeaveNoStaleImageAndNoGrowth) {
    RestlessUser user;
    std::vector<std::size_t> arrays;
    std::vector<double> heaps;
    for (int action = 1; action <= 2000; ++action) {
        user.act();
        if (action % 25 == 0) {
            SCOPED_TRACE(action);
            user.driver.settle();
            expect_nothing_stale(user.driver);
        }
        if (action % 500 == 0) {
            user.driver.open("preset:volcano");
            user.driver.open("preset:facets");
            arrays.push_back(memory_meter<Cpu>.used());
            heaps.push_back(heap_in_use());
        }
    }
    EXPECT_THAT(arrays, testing::Each(arrays.front()));
    // The history and the caches of transforms fill early on.
    EXPECT_LT(heaps.back() - heaps[1], 16 << 20) << testing::PrintToString(heaps);
    RecordProperty("heap_bytes", testing::PrintToString(heaps));
}

TEST(Endurance, ALowerMemoryLimitDoesNotCountWhatIsOnScreen) {
    WindowDriver driver;
    driver.open("preset:stripmap");
    driver.type("memory-limit", "12MiB");
    for (const char* level : {"-30", "-31"}) {
        driver.settle();
        EXPECT_THAT(driver.banner(), HasSubstr("Note: the padded array does not fit"));
        driver.type("side-lobes", level);
    }
}

void expect_to_survive_a_gpu_fault() {
    WindowDriver driver;
    driver.open("preset:stripmap");
    driver.type("side-lobes", "-30");
    driver.settle();
    const Recipe work = driver.window.workspace().form().recipe();
    EXPECT_EQ(driver.result().backend, "cuda");
    gpu::give_up("a fault, for the test"); // a real one may stop the display too
    EXPECT_FAILS_SAYING(driver.result().layers.front().raster->statistics(), "the next run takes the CPU");
    driver.view().zoom_by(2);
    driver.choose("reading", "phase");
    driver.click_image(driver.view().figure().centre);
    EXPECT_THAT(driver.banner(), HasSubstr("GPU"));
    EXPECT_EQ(driver.window.workspace().form().recipe(), work);
    driver.press(Qt::Key_R);
    EXPECT_EQ(driver.result().backend, "cpu");
    EXPECT_EQ(driver.banner(), "");
}

TEST(Endurance, AGpuFaultLeavesTheWorkToGoOnOnTheCpu) {
    if (const auto obstacle = gpu::why_unavailable()) {
        GTEST_SKIP() << "No GPU: " << *obstacle;
    }
    if (qEnvironmentVariableIsEmpty("PHASOR_TEST_GPU_FAULT")) {
        GTEST_SKIP() << "It keeps the tests after it off the GPU; run it last, with PHASOR_TEST_GPU_FAULT=1";
    }
    expect_to_survive_a_gpu_fault();
}

} // namespace

} // namespace phasor::test
